// Properties of the page's diff and layout, on seeded inputs. Each check returns what went wrong.
/* global alignLines, differingWords, flowOrder, layOut */
/* exported checkDiffs, checkLayouts */

let seed = 1;

function below(bound) {
  seed = seed * 48271 % 2147483647;
  return seed % bound;
}

function listOf(length, make) {
  return Array.from({length}, (_, index) => make(index));
}

// By the textbook's table.
function commonLength(a, b) {
  let row = listOf(b.length + 1, () => 0);
  for (const item of a) {
    const next = [0];
    b.forEach((other, j) => next.push(item === other ? row[j] + 1 : Math.max(row[j + 1], next[j])));
    row = next;
  }
  return row[b.length];
}

function isFaithful(rows, sides) {
  const holdsAll = side => {
    const lines = rows.map(row => row[side]).filter(Boolean);
    return lines.length === sides[side].length && lines.every((line, i) => line === sides[side][i]);
  };
  return holdsAll("before") && holdsAll("after") && rows.every(({before, after, kind}) =>
    kind === "replaced" || (kind === "same") === (before.text === after.text));
}

function checkDiffs() {
  const faults = [];
  for (let round = 0; round < 300; round++) {
    const kinds = 1 + below(round % 2 ? 5 : 500), most = round % 10 ? 30 : 1500;
    const listing = () => listOf(below(most), () => ({text: `op${below(kinds)} ${below(2)}`}));
    const before = listing(), after = listing();
    if (!isFaithful(alignLines(before, after), {before, after})) faults.push(`listing ${round}`);

    const [a, b] = listOf(2, () => listOf(below(40), () => "+*/("[below(4)]));
    const kept = differingWords(a.join(""), b.join("")).filter(word => !word.differs);
    if (kept.length !== commonLength(a, b)) faults.push(`words ${round}`);
  }

  // No line is unique, and there are far more edits than one search looks ahead.
  const before = listOf(30000, () => ({text: `op${below(40)}`}));
  const after = before.filter(() => below(10)).map(line => ({...line}));
  const same = alignLines(before, after).filter(row => row.kind === "same").length;
  if (same < 0.99 * after.length) faults.push(`only ${same} of ${after.length} lines were matched`);
  return faults;
}

function overlap(a, b) {
  return a !== b && 2 * Math.abs(a.x - b.x) < a.width + b.width &&
    a.y < b.y + b.height && b.y < a.y + a.height;
}

function touches(node, {x, y}) {
  return 2 * Math.abs(x - node.x) <= node.width + 1 &&
    y > node.y - 1 && y < node.y + node.height + 1;
}

function joinsItsEnds({from, to, path}) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", "path");
  element.setAttribute("d", path);
  return touches(from, element.getPointAtLength(0)) &&
    touches(to, element.getPointAtLength(element.getTotalLength()));
}

function leadsTo(blocks, start, goal) {
  const reached = new Set([start]);
  for (const index of reached) for (const next of blocks[index].successors) reached.add(next);
  return reached.has(goal);
}

function checkLayouts() {
  const faults = [];
  for (let round = 0; round < 100; round++) {
    const count = 1 + below(30);
    const blocks = listOf(count, () => ({successors: listOf(below(4), () => below(count))}));
    const nodes = flowOrder(blocks).map(each =>
      ({...each, ...blocks[each.index], width: 40 + below(200), height: 40 + below(100)}));
    const {edges, width, height} = layOut(nodes);
    const properties = {
      "every block": new Set(nodes.map(node => node.index)).size === count,
      "every edge": edges.length === blocks.flatMap(b => [...new Set(b.successors)]).length,
      "no overlap": !nodes.some(a => nodes.some(b => overlap(a, b))),
      "inside": nodes.every(node => node.x >= node.width / 2 && node.x + node.width / 2 <= width &&
        node.y + node.height <= height),
      "downwards": edges.every(edge => edge.goesBack || edge.to.y > edge.from.y),
      "back only in a cycle": edges.every(({from, to, goesBack}) =>
        !goesBack || leadsTo(blocks, to.index, from.index)),
      "joined": edges.every(joinsItsEnds),
    };
    for (const [name, holds] of Object.entries(properties))
      if (!holds) faults.push(`graph ${round}: ${name}`);
  }
  return faults;
}
