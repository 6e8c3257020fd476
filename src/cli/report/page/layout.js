// Places a control-flow graph in layers, with the entry at the top.
//
// An edge that spans several layers passes through a waypoint in each. Edges to one block share
// their waypoints, so many early exits make one line.
/* global sum */
/* exported flowOrder, layOut */

const LAYER_GAP = 34, NODE_GAP = 14, MARGIN = 24, SWEEPS = 6;

// The blocks that can be reached from the roots and are not `seen` yet.
function reversePostorder(blocks, roots, seen) {
  const postorder = [], stack = [{waiting: roots.slice().reverse()}];
  while (stack.length) {
    const next = stack[stack.length - 1].waiting.pop();
    if (next === undefined) {
      postorder.push(stack.pop().index);
    } else if (!seen.has(next) && blocks[next]) {
      seen.add(next);
      stack.push({index: next, waiting: blocks[next].successors.slice()});
    }
  }
  return postorder.reverse().slice(1);
}

// Each block as {index, isReached}, with those that no path from the entry reaches last.
function flowOrder(blocks) {
  const seen = new Set();
  return [[0], [...blocks.keys()]].flatMap((roots, i) =>
    reversePostorder(blocks, roots, seen).map(index => ({index, isReached: i === 0})));
}

function makeLayers(nodes, edges) {
  for (const node of nodes) Object.assign(node, {layer: 0, above: [], below: []});
  const forward = edges.filter(edge => !edge.goesBack);
  for (const {from, to} of forward) to.layer = Math.max(to.layer, from.layer + 1);
  // A block that is not reached sinks until it is just above one that it leads to.
  const floors = new Map();
  for (const {from, to} of forward.reverse().filter(edge => !edge.from.isReached)) {
    floors.set(from, Math.min(floors.get(from) || Infinity, to.layer));
    from.layer = floors.get(from) - 1;
  }
  const layers = [];
  for (const node of nodes) (layers[node.layer] = layers[node.layer] || []).push(node);
  return layers;
}

// Gives the edge its `links`, each from a node in one layer to one in the next.
function routeEdge(edge, layers, shared) {
  const {from, to, goesBack} = edge, step = Math.sign(to.layer - from.layer);
  edge.links = [];
  for (let at = from; step && at !== to;) {
    const layer = at.layer + step, key = `${to.index} ${layer} ${goesBack}`;
    if (layer !== to.layer && !shared.has(key)) {
      shared.set(key, {layer, width: 0, height: 0, above: [], below: []});
      layers[layer].push(shared.get(key));
    }
    const next = layer === to.layer ? to : shared.get(key);
    const [upper, lower] = step > 0 ? [at, next] : [next, at];
    let link = upper.below.find(each => each.lower === lower && each.goesBack === goesBack);
    if (!link) {
      link = {upper, lower, goesBack};
      upper.below.push(link);
      lower.above.push(link);
    }
    edge.links.push(link);
    at = next;
  }
}

function neighboursOf(node, looksUp) {
  return looksUp ? node.above.map(link => link.upper) : node.below.map(link => link.lower);
}

// Puts each node as near to its `wish` as order and spacing allow, by pooling those that collide.
function spread(layer) {
  const pools = [];
  let offset = 0;
  for (const node of layer) {
    node.x = offset + node.width / 2;
    offset += node.width + NODE_GAP;
    let pool = {shift: node.wish - node.x, size: 1};
    while (pools.length && pools[pools.length - 1].shift > pool.shift) {
      const left = pools.pop(), size = left.size + pool.size;
      pool = {shift: (left.shift * left.size + pool.shift * pool.size) / size, size};
    }
    pools.push(pool);
  }
  let next = 0;
  for (const {shift, size} of pools) for (let i = 0; i < size; i++) layer[next++].x += shift;
}

// Sweeps down and up, drawing each node to the mean of its neighbours. That orders them too.
function placeAcross(layers) {
  for (let sweep = 0; sweep <= SWEEPS; sweep++) {
    const goesDown = sweep % 2 === 0;
    for (const layer of goesDown ? layers : layers.slice().reverse()) {
      for (const node of layer) {
        const near = sweep < SWEEPS ? neighboursOf(node, goesDown)
          : neighboursOf(node, true).concat(neighboursOf(node, false));
        node.wish = near.length ? sum(near, other => other.x) / near.length : node.x || 0;
      }
      if (sweep < SWEEPS) layer.sort((a, b) => a.wish - b.wish);
      spread(layer);
    }
  }
  const left = Math.min(...layers.map(layer => layer[0].x - layer[0].width / 2));
  for (const node of layers.flat()) node.x += MARGIN - left;
}

function placeDown(layers) {
  let y = MARGIN;
  for (const layer of layers) {
    const height = Math.max(...layer.map(node => node.height));
    for (const node of layer) Object.assign(node, {y, layerEnd: y + height});
    // Links that go far sideways need more room to be told apart.
    const reach = layer.flatMap(node => node.below)
      .reduce((most, link) => Math.max(most, Math.abs(link.upper.x - link.lower.x)), 0);
    y += height + LAYER_GAP + Math.min(reach / 16, 3 * LAYER_GAP);
  }
}

// Spaces the ends of a node's links along its top or its bottom.
function placePorts(node, links, otherEnd, field) {
  const step = Math.min(18, node.width / (links.length + 1));
  links.sort((a, b) => a[otherEnd].x - b[otherEnd].x || a.goesBack - b.goesBack);
  links.forEach((link, i) => { link[field] = node.x + (i - (links.length - 1) / 2) * step; });
}

// An SVG path from the edge's source to its target.
function pathOf({from, to, links}) {
  if (!links.length) {
    // Within one layer: from the right of the source, round below it or to its own top.
    const right = from.x + from.width / 2, bottom = from.y + from.height;
    return from === to
      ? `M${right} ${bottom - 10}c${NODE_GAP + 6} 8 ${NODE_GAP + 6} -28 0 -20`
      : `M${from.x} ${bottom}C${from.x} ${bottom + LAYER_GAP} ${to.x} ${bottom + LAYER_GAP} ` +
        `${to.x} ${to.y + to.height}`;
  }
  const goesDown = to.layer > from.layer;
  return links.map(({upper, lower, upperX, lowerX}, i) => {
    const [top, bottom] = [upperX, lowerX].map(x => x.toFixed(1));
    const middle = (upper.layerEnd + lower.y) / 2, start = i ? "L" : "M";
    const foot = upper.height ? upper.y + upper.height : upper.layerEnd;
    return goesDown
      ? `${start}${top} ${foot}V${upper.layerEnd}` +
        `C${top} ${middle} ${bottom} ${middle} ${bottom} ${lower.y - 5}V${lower.y}`
      : `${start}${bottom} ${lower.y}` +
        `C${bottom} ${middle} ${top} ${middle} ${top} ${upper.layerEnd + 5}V${foot}`;
  }).join("");
}

// Nodes are {index, isReached, width, height, successors}, in flow order. Each gets the `x` of its
// middle and the `y` of its top. Successors that are not among the nodes get no edge.
function layOut(inFlowOrder) {
  // In this order, only an edge that closes a cycle goes back.
  const nodes = [false, true].flatMap(is => inFlowOrder.filter(node => node.isReached === is));
  const places = new Map(nodes.map((node, place) => [node.index, place]));
  const edges = nodes.flatMap((from, place) =>
    [...new Set(from.successors)].filter(index => places.has(index)).map(index =>
      ({from, to: nodes[places.get(index)], goesBack: places.get(index) <= place})));
  const layers = makeLayers(nodes, edges), shared = new Map();
  for (const edge of edges) routeEdge(edge, layers, shared);
  placeAcross(layers);
  placeDown(layers);
  const all = layers.flat();
  for (const node of all) {
    placePorts(node, node.below, "lower", "upperX");
    placePorts(node, node.above, "upper", "lowerX");
  }
  for (const edge of edges) edge.path = pathOf(edge);
  return {
    edges,
    width: MARGIN + all.reduce((most, node) => Math.max(most, node.x + node.width / 2), 0),
    height: MARGIN + layers[layers.length - 1][0].layerEnd,
  };
}
