// The data that summary.c, entry.c and listing.c wrote, in the shapes that the views want.
/* global sum */
/* exported report, isBatch, usesIn, commonest, figuresIn, missesOf, codeOf, mnemonicOf */

// Null for a part that the page had no room for.
function readPart(id) {
  const element = document.getElementById(id);
  return element && JSON.parse(element.textContent);
}

// The folder that all of a batch is in, which lists of files leave out.
function sharedFolder(names) {
  let folder = names.length > 1 ? names[0].slice(0, names[0].lastIndexOf("/") + 1) : "";
  for (const name of names)
    while (!name.startsWith(folder)) folder = folder.replace(/[^/]*\/$/, "");
  return folder;
}

function readSummary() {
  const summary = readPart("summary");
  summary.folder = sharedFolder(summary.files.map(file => file.name));
  summary.files = summary.files.map((file, index) => {
    const uses = file.uses.map(([rewriter, fired, missed]) =>
      ({rewriter: summary.rewriters[rewriter], fired, missed}));
    return {
      ...file, index, uses, name: file.name.slice(summary.folder.length),
      before: new Map(file.before), after: new Map(file.after),
      fired: sum(uses, use => use.fired), missed: sum(uses, use => use.missed),
    };
  });
  return summary;
}

const report = readSummary();
const isBatch = report.files.length > 1;

// The rules and passes whose `field`, "fired" or "missed", is not zero, the commonest first.
function usesIn(files, field) {
  const totals = new Map();
  for (const use of files.flatMap(file => file.uses).filter(each => each[field])) {
    const total = totals.get(use.rewriter) || {rewriter: use.rewriter, count: 0, files: 0};
    total.count += use[field];
    total.files++;
    totals.set(use.rewriter, total);
  }
  return [...totals.values()].sort((a, b) =>
    b.count - a.count || a.rewriter.name.localeCompare(b.rewriter.name, "en"));
}

// Adds up pairs [name, count] by name, and returns the largest.
function commonest(pairs, most) {
  const totals = new Map();
  for (const [name, count] of pairs) totals.set(name, (totals.get(name) || 0) + count);
  return [...totals].sort((a, b) => b[1] - a[1]).slice(0, most);
}

// The totals of each figure, over the files that have it on both sides.
function figuresIn(files) {
  const totals = new Map();
  for (const file of files) {
    for (const [name, before] of file.before) {
      if (!file.after.has(name)) continue;
      const total = totals.get(name) || {name, before: 0, after: 0};
      total.before += before;
      total.after += file.after.get(name);
      totals.set(name, total);
    }
  }
  return [...totals.values()];
}

function missesOf(file) {
  return (readPart(`misses-${file.index}`) || []).map(([use, line, place, included, reason]) =>
    ({file, rewriter: file.uses[use].rewriter, line, place, included, reason}));
}

function linesOf(text) {
  const lines = text.replace(/^\ufeff/, "").split(/\r?\n/);
  if (!lines[lines.length - 1]) lines.pop();
  return lines;
}

function readFunctions(outline) {
  return outline.map(([name, blocks], index) => ({
    name: name || `function ${index}`,
    blocks: blocks.map(([label, code, successors], place) =>
      ({label: label || `block ${place}`, isNamed: !!label, lines: linesOf(code), successors})),
  }));
}

// The lines of the side-by-side view. Headings have no number, and `numbered` finds the rest.
function listFunctions(functions) {
  const lines = [], numbered = [];
  for (const {name, blocks} of functions) {
    lines.push({text: `function ${name}`, kind: "function"});
    for (const block of blocks) {
      if (block.isNamed) lines.push({text: `${block.label}:`, kind: "label"});
      for (const text of block.lines) {
        numbered.push({text: "  " + text, number: numbered.length + 1});
        lines.push(numbered[numbered.length - 1]);
      }
    }
  }
  return {lines, numbered};
}

function listText(text) {
  const lines = linesOf(text).map((line, index) => ({text: line, number: index + 1}));
  return {lines, numbered: lines};
}

function readSide({text, outline, textCut, outlineCut}) {
  const functions = outline && readFunctions(outline);
  const listing = text !== null ? {...listText(text), cut: textCut}
    : functions && {...listFunctions(functions), cut: outlineCut};
  return {functions, outlineCut, listing};
}

function readCode(file) {
  const part = readPart(`code-${file.index}`);
  if (!part) return null;
  const code = {before: readSide(part.before), after: readSide(part.after)};
  const numbered = code.before.listing ? code.before.listing.numbered : [];
  for (let i = 0; i < part.marks.length; i += 2) {
    const line = numbered[part.marks[i] - 1];
    if (line) line.marks = [...line.marks || [], file.uses[part.marks[i + 1]].rewriter];
  }
  for (const miss of missesOf(file)) {
    const line = numbered[miss.line - 1];
    if (line) line.misses = [...line.misses || [], miss];
  }
  return code;
}

let lastRead = {};

// {before, after}, each with `functions` and a `listing`, either of which may be null.
function codeOf(file) {
  if (lastRead.file !== file) lastRead = {file, code: readCode(file)};
  return lastRead.code;
}

// The first word of a line, after any result that it assigns.
function mnemonicOf(line) {
  return /^\s*(?:\S+ = )?([^\s(]*)/.exec(line)[1];
}
