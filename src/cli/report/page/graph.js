// The control-flow graph of one function, before and after.
/* global html, svg, fill, number, counted, sum, card, notice, nothing, button, checkbox, legend,
   codeOf, codeLeftOut, flowOrder, layOut */
/* exported graphView */

// The sizes are those of .node text in page.css.
const CHARACTER_WIDTH = 6.7, LINE_HEIGHT = 14, NODE_PADDING = 8;
const BLOCKS_AT_A_TIME = 250, NODE_LINES = 12, NODE_COLUMNS = 48, LISTED_LINES = 2000;

function shortened(text, most) {
  return text.length > most ? text.slice(0, most - 1) + "\u2026" : text;
}

function makeNode(block, {index, isReached}, isDrawn, showsCode) {
  const count = block.lines.length;
  const body = !showsCode ? [counted(count, "line")] : count <= NODE_LINES ? block.lines : [
    ...block.lines.slice(0, NODE_LINES - 2), `\u2026 ${number(count - NODE_LINES + 1)} more`,
    block.lines[count - 1],
  ];
  const away = new Set(block.successors.filter(successor => !isDrawn(successor))).size;
  const lines = [block.label, ...body, ...away ? [`\u2192 ${number(away)} not drawn`] : []]
    .map(line => shortened(line.replace(/\s+/g, " "), showsCode ? NODE_COLUMNS : 24));
  return {
    block, index, isReached, lines, successors: block.successors,
    width: Math.max(...lines.map(line => line.length)) * CHARACTER_WIDTH + 2 * NODE_PADDING,
    height: lines.length * LINE_HEIGHT + 1.5 * NODE_PADDING,
  };
}

function drawNode(node, id, onclick) {
  const {block, lines, width, height} = node;
  const kind = node.index === 0 ? "entry" : block.successors.length ? "" : "exit";
  return svg("g", {
    id, class: `node ${kind} ${node.isReached ? "" : "unreached"}`, role: "option", onclick,
    "aria-label": `${block.label}, ${counted(block.lines.length, "line")}`,
    transform: `translate(${(node.x - width / 2).toFixed(1)} ${node.y.toFixed(1)})`,
  },
  svg("rect", {width, height, rx: 5}),
  lines.map((line, i) => svg("text", {x: NODE_PADDING, y: (i + 1) * LINE_HEIGHT + 2}, line)));
}

function arrowhead(id) {
  return svg("marker", {
    id, viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 7, markerHeight: 7, orient: "auto",
    markerUnits: "userSpaceOnUse",
  }, svg("path", {d: "M0 0L8 4L0 8z"}));
}

// One side's graph, and the code of its selected block.
class GraphPane {
  constructor(side, blocks, look) {
    Object.assign(this, {side, blocks, look, order: flowOrder(blocks)});
    this.scroller = html("div", {
      class: "scroller", tabindex: 0, role: "listbox", "aria-label": `Blocks ${side}`,
      onkeydown: event => this.onKey(event),
    });
    this.range = html("span", {role: "status"});
    this.detail = html("div", {class: "detail", tabindex: 0, role: "group", "aria-label": "Block"});
    this.element = [
      blocks.length > BLOCKS_AT_A_TIME && html("div", {class: "toolbar pager"},
        button("\u2190", "Earlier blocks", () => this.select(this.start - BLOCKS_AT_A_TIME)),
        button("\u2192", "Later blocks", () => this.select(this.start + BLOCKS_AT_A_TIME)),
        this.range),
      this.scroller, this.detail,
    ];
    this.place = 0;
  }

  // Draws the stretch of the flow order that holds the selected block.
  draw() {
    this.start = this.place - this.place % BLOCKS_AT_A_TIME;
    const stretch = this.order.slice(this.start, this.start + BLOCKS_AT_A_TIME);
    const drawn = new Set(stretch.map(each => each.index));
    this.nodes = stretch.map(each =>
      makeNode(this.blocks[each.index], each, other => drawn.has(other), this.look.showsCode));
    const {edges, width, height} = this.layout = layOut(this.nodes);
    for (const edge of edges) {
      edge.element = svg("path", {
        class: edge.goesBack ? "edge back" : "edge", d: edge.path,
        "marker-end": `url(#${this.side}-arrow)`,
      });
    }
    for (const [i, node] of this.nodes.entries())
      node.element = drawNode(node, `${this.side}-${i}`, () => this.select(this.start + i));
    this.drawing = svg("svg", {viewBox: `0 0 ${width} ${height}`, role: "presentation"},
      arrowhead(`${this.side}-arrow`), edges.map(edge => edge.element),
      this.nodes.map(node => node.element));
    fill(this.scroller, this.drawing);
    fill(this.range, `Blocks ${number(this.start + 1)} to ${number(this.start + stretch.length)} ` +
      `of ${number(this.blocks.length)}, in flow order`);
    this.select(this.place);
    this.resize();
  }

  resize() {
    const {width, height} = this.layout, room = this.scroller.clientWidth - 1;
    const smallestLegible = this.look.showsCode ? 0.9 : 0.7;
    const scale = Math.min(1, Math.max(smallestLegible, room / width)) * this.look.zoom;
    this.drawing.setAttribute("width", width * scale);
    this.drawing.setAttribute("height", height * scale);
    this.reveal();
  }

  reveal() {
    const box = this.nodes[this.place - this.start].element.getBoundingClientRect();
    const frame = this.scroller.getBoundingClientRect();
    const shift = (low, high) => box[low] >= frame[low] && box[high] <= frame[high] ? 0
      : (box[low] + box[high] - frame[low] - frame[high]) / 2;
    this.scroller.scrollBy(shift("left", "right"), shift("top", "bottom"));
  }

  select(place) {
    if (place < 0 || place >= this.order.length) return;
    this.place = place;
    const chosen = this.nodes[place - this.start];
    if (!chosen) {
      this.draw();
      return;
    }
    for (const node of this.nodes) node.element.setAttribute("aria-selected", node === chosen);
    for (const edge of this.layout.edges)
      edge.element.classList.toggle("near", edge.from === chosen || edge.to === chosen);
    this.scroller.setAttribute("aria-activedescendant", chosen.element.id);
    this.describe(chosen.block);
    this.reveal();
  }

  describe({label, lines, successors}) {
    const follow = index => () => {
      this.select(this.order.findIndex(each => each.index === index));
      this.scroller.focus();
    };
    const targets = [...new Set(successors)].filter(index => this.blocks[index]).map(index =>
      button(this.blocks[index].label, null, follow(index)));
    fill(this.detail,
      html("p", {}, html("strong", {}, label), targets.length > 0 && " goes to ", targets),
      html("pre", {}, lines.slice(0, LISTED_LINES).join("\n")),
      lines.length > LISTED_LINES &&
        notice(`The code view has the other ${number(lines.length - LISTED_LINES)} lines.`));
    this.detail.scrollTop = 0;
  }

  onKey(event) {
    const place = {
      ArrowDown: this.place + 1, ArrowUp: this.place - 1, Home: 0, End: this.order.length - 1,
    }[event.key];
    if (place === undefined) return;
    event.preventDefault();
    this.select(place);
  }
}

// Pairs the sides' functions by name, and those with one name by their order.
function pairFunctions(code) {
  const pairs = new Map();
  for (const side of ["before", "after"]) {
    const seen = new Map();
    for (const {name, blocks} of code[side].functions || []) {
      seen.set(name, (seen.get(name) || 0) + 1);
      const key = `${seen.get(name)} ${name}`;
      pairs.set(key, {...pairs.get(key), name, [side]: blocks});
    }
  }
  return [...pairs.values()];
}

function titleOf({name, before, after}) {
  const counts = [before, after].map(blocks => blocks ? number(blocks.length) : "no");
  return `${shortened(name, 60)} (${counts.join(" \u2192 ")} blocks)`;
}

function absenceOf(pair, side, code) {
  if (!code[side].functions) return `The code ${side} has no graph.`;
  if (code[side].outlineCut) return "This function is not in the part that the page has room for.";
  if (pair[side]) return "This function has no body.";
  return side === "after" ? "No function has this name any more, as when it was inlined or unused."
    : "The input has no function with this name.";
}

function graphView({file}) {
  const code = codeOf(file);
  if (!code) return codeLeftOut();
  const pairs = pairFunctions(code);
  if (!pairs.length) return card("Graph", nothing("pinhole has no graph of this program."));

  const look = {zoom: 1, showsCode: false}, holder = html("div", {class: "panes graph"});
  let panes = [];
  function drawSide(pair, side) {
    const blocks = pair[side] || [];
    const pane = blocks.length ? new GraphPane(side, blocks, look) : null;
    if (pane) panes.push(pane);
    const size = pane && `${counted(blocks.length, "block")}, ` +
      counted(sum(blocks, block => block.lines.length), "line");
    return html("div", {class: "pane"}, html("h3", {}, side, html("span", {}, size)),
      pane ? pane.element : nothing(absenceOf(pair, side, code)));
  }
  function showChosen() {
    panes = [];
    fill(holder, ["before", "after"].map(side => drawSide(pairs[chooser.value], side)));
    for (const pane of panes) pane.draw();
  }
  function zoomBy(factor) {
    look.zoom = Math.min(4, Math.max(1 / 16, look.zoom * factor));
    for (const pane of panes) pane.resize();
  }

  // To start with: the largest of the functions that both sides have.
  const sizeOf = pair => pair.before && pair.after ? pair.before.length + pair.after.length : 0;
  const first = pairs.reduce((best, pair) => sizeOf(pair) > sizeOf(best) ? pair : best);
  const chooser = html("select", {"aria-label": "Function", onchange: showChosen},
    pairs.map((pair, value) => html("option", {value, selected: pair === first}, titleOf(pair))));
  // Fitting has to wait until the view is in the page.
  Promise.resolve().then(showChosen);

  return [
    ["before", "after"].map(side => code[side].outlineCut > 0 && notice(
      `The last ${counted(code[side].outlineCut, "line")} ${side} are left out.`)),
    html("section", {class: "card fills"},
      html("div", {class: "toolbar"},
        chooser,
        button("\u2212", "Zoom out", () => zoomBy(Math.SQRT1_2)),
        button("+", "Zoom in", () => zoomBy(Math.SQRT2)),
        checkbox("Instructions", isOn => {
          look.showsCode = isOn;
          for (const pane of panes) pane.draw();
        }),
        legend(["entry", "entry"], ["exit", "exit"], ["unreached", "no path to it"],
          ["back", "back edge"])),
      holder),
  ];
}
