// Lines up two listings, in time that grows with their length and not with its square.
//
// A matching is an array with, for each item of `a`, its partner in `b` or -1. Partners never
// cross. A gap is the ranges {a, aEnd, b, bEnd} between two matches.
/* global mnemonicOf */
/* exported alignLines, differingWords */

// Myers' search looks this many edits ahead, then keeps its best path and starts again from there.
const MOST_EDITS = 200;

function gapsOf(partners, bLength) {
  const gaps = [];
  let a = 0, b = 0;
  for (let i = 0; i <= partners.length; i++) {
    const j = i < partners.length ? partners[i] : bLength;
    if (j < 0) continue;
    if (a < i && b < j) gaps.push({a, aEnd: i, b, bEnd: j});
    a = i + 1;
    b = j + 1;
  }
  return gaps;
}

// Maps each key to its only place, or to -1 if it has several.
function placesOf(keys, start, end) {
  const places = new Map();
  for (let i = start; i < end; i++) places.set(keys[i], places.has(keys[i]) ? -1 : i);
  return places;
}

// Matches the longest increasing run of the items that each side has just once.
function matchUnique(a, b, gap, partners) {
  const inB = placesOf(b, gap.b, gap.bEnd), piles = [];
  for (const [key, i] of placesOf(a, gap.a, gap.aEnd)) {
    const j = inB.get(key);
    if (i < 0 || !(j >= 0)) continue;
    let low = 0, high = piles.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (piles[middle].j < j) low = middle + 1;
      else high = middle;
    }
    piles[low] = {i, j, previous: piles[low - 1]};
  }
  for (let pair = piles.pop(); pair; pair = pair.previous) partners[pair.i] = pair.j;
}

// After d edits, of which i were removals, row[i] is how many items of `a` can have been passed, or
// -1. This is where one more edit gets to from the row before, for each kind of edit.
function stepsFrom(previous, i, gap) {
  const d = previous.length;
  const canAdd = previous[i] >= 0 && previous[i] - i + (d - i) <= gap.bEnd - gap.b;
  const canRemove = previous[i - 1] >= 0 && previous[i - 1] < gap.aEnd - gap.a;
  return {added: canAdd ? previous[i] : -1, removed: canRemove ? previous[i - 1] + 1 : -1};
}

// Returns the rows, and which entry of the last one to keep.
function searchEdits(a, b, gap) {
  const n = gap.aEnd - gap.a, m = gap.bEnd - gap.b, rows = [];
  for (let d = 0; ; d++) {
    const row = new Int32Array(d + 1);
    let best = 0, bestScore = -Infinity;
    rows.push(row);
    for (let i = 0; i <= d; i++) {
      const {added, removed} = d ? stepsFrom(rows[d - 1], i, gap) : {added: 0, removed: 0};
      let x = row[i] = Math.max(added, removed), y = x + d - 2 * i;
      if (x < 0) continue;
      for (; x < n && y < m && a[gap.a + x] === b[gap.b + y]; y++) row[i] = ++x;
      if (x === n && y === m) return {rows, best: i};
      // Of paths that get equally far, the best keeps the two sides in proportion.
      const score = x + y - Math.abs(x / n - y / m);
      if (score > bestScore) [best, bestScore] = [i, score];
    }
    if (d === MOST_EDITS) return {rows, best};
  }
}

function matchByEdits(a, b, whole, partners) {
  for (const gap = {...whole}; gap.a < gap.aEnd && gap.b < gap.bEnd;) {
    const {rows, best} = searchEdits(a, b, gap), last = rows.length - 1;
    for (let d = last, i = best; d >= 0; d--) {
      const {added, removed} = d ? stepsFrom(rows[d - 1], i, gap) : {added: 0, removed: 0};
      for (let x = Math.max(added, removed); x < rows[d][i]; x++)
        partners[gap.a + x] = gap.b + x + d - 2 * i;
      if (removed > added) i--;
    }
    gap.a += rows[last][best];
    gap.b += rows[last][best] + last - 2 * best;
  }
}

// Spacing makes no difference, since a target may write its text afresh.
function wordingOf(text) {
  return text.trim().replace(/\s+/g, " ");
}

// Each stage works in the gaps that those before it left, and asks less of a pair.
const STAGES = [
  [wordingOf, matchUnique],
  [wordingOf, matchByEdits],
  [text => /^(?:\S+ = )?\S*/.exec(wordingOf(text))[0], matchUnique],
  [text => /^\s*(\S*)/.exec(text)[1], matchUnique],
  [mnemonicOf, matchByEdits],
];

function matchLines(before, after) {
  const partners = new Int32Array(before.length).fill(-1);
  for (const [keyOf, match] of STAGES) {
    const ids = new Map();
    const idOf = line => {
      const key = keyOf(line.text);
      if (!ids.has(key)) ids.set(key, ids.size);
      return ids.get(key);
    };
    const a = Int32Array.from(before, idOf), b = Int32Array.from(after, idOf);
    for (const gap of gapsOf(partners, after.length)) match(a, b, gap, partners);
  }
  return partners;
}

// Returns rows {before, after, kind}, which hold every line once and in order. The kind is "same",
// "edited" for two versions of one line, or "replaced", where either line may be null.
function alignLines(before, after) {
  const partners = matchLines(before, after), rows = [];
  let a = 0, b = 0;
  for (let i = 0; i <= before.length; i++) {
    const j = i < before.length ? partners[i] : after.length;
    if (j < 0) continue;
    while (a < i || b < j) {
      rows.push({
        before: a < i ? before[a++] : null, after: b < j ? after[b++] : null, kind: "replaced",
      });
    }
    if (i === before.length) break;
    const kind = wordingOf(before[i].text) === wordingOf(after[j].text) ? "same" : "edited";
    rows.push({before: before[a++], after: after[b++], kind});
  }
  return rows;
}

// Splits a text into pieces {text, differs}, by what another version of it lacks.
function differingWords(text, other) {
  const [a, b] = [text, other].map(each => each.match(/[\w%#.$\u0080-\uffff-]+|\s+|[^]/g) || []);
  const partners = new Int32Array(a.length).fill(-1);
  matchByEdits(a, b, {a: 0, aEnd: a.length, b: 0, bEnd: b.length}, partners);
  return a.map((word, i) => ({text: word, differs: partners[i] < 0 && /\S/.test(word)}));
}
