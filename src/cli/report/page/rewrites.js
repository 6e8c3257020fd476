// The rules and passes that fired, and the rewrites that were held back.
/* global html, number, counted, sum, card, notice, nothing, bar, barChart, legend, table, link,
   usesIn, commonest, missesOf, codeOf */
/* exported rewritesView, missedView, proofChart */

const CAUSES_CHARTED = 6;

// What stands behind a rewrite, from the strongest claim to the weakest.
const GROUNDS = [
  {kind: "proven", badge: "proven", text: "by proven rules"},
  {kind: "real", badge: "proven for reals", text: "by rules proven for real numbers"},
  {kind: "trusted", badge: "not proven", text: "by rules taken on trust"},
  {kind: "pass", badge: "pass", text: "by passes, which are tested and not proven"},
];

function groundOf({kind, status}) {
  const isProven = ["all-widths", "widths", "ieee", "structural"].includes(status);
  const wanted = kind === "pass" ? kind : isProven ? "proven" : status === "real" ? status
    : "trusted";
  return GROUNDS.find(ground => ground.kind === wanted);
}

function proofChart(uses) {
  const parts = GROUNDS.map(ground => ({
    ...ground, count: sum(uses.filter(use => groundOf(use.rewriter) === ground), use => use.count),
  })).filter(part => part.count);
  return parts.length > 0 && card("What the rewrites rest on",
    html("div", {class: "stack"},
      parts.map(part => html("span", {class: part.kind, style: `flex-grow: ${part.count}`}))),
    legend(...parts.map(part => [part.kind, `${number(part.count)} ${part.text}`])));
}

function describeRewriter(rewriter, name) {
  const {kind, badge} = groundOf(rewriter);
  return [
    html("strong", {}, name), html("span", {class: `badge ${kind}`}, badge),
    html(rewriter.kind === "rule" ? "code" : "p", {class: "rule"}, rewriter.text),
    rewriter.kind === "rule" && html("p", {class: "muted"},
      `${rewriter.file}.rules, line ${rewriter.line}: ${rewriter.proof}`),
  ];
}

// Those that the code view can point to.
function markedRewriters(file) {
  const code = file && codeOf(file), listing = code && code.before.listing;
  return new Set(listing ? listing.lines.flatMap(line => line.marks || []) : []);
}

function rewritesView({file, find}, files) {
  const uses = usesIn(files, "fired"), marked = markedRewriters(file);
  if (!uses.length) return card("Rules and passes", nothing("Nothing was rewritten."));
  const columns = [
    {
      title: "Rule or pass", key: use => use.rewriter.name,
      cell: ({rewriter}) => describeRewriter(rewriter, marked.has(rewriter)
        ? link({file, view: "code", find: rewriter.name}, rewriter.name) : rewriter.name),
    },
    !file && {
      title: "Files", class: "number optional", key: use => use.files,
      cell: use => number(use.files),
    },
    {title: "Rewrites", class: "number", key: use => use.count, cell: use => number(use.count)},
    {
      title: "Share", class: "share optional",
      cell: use => bar(use.count, uses[0].count, groundOf(use.rewriter).kind),
    },
  ].filter(Boolean);
  const textOf = ({rewriter}) => ["name", "kind", "text", "file", "proof"]
    .map(field => rewriter[field]).join(" ");
  return [
    proofChart(uses),
    card("Rules and passes",
      table({label: "rules and passes", columns, rows: uses, textOf, filter: find})),
  ];
}

function placeOf(miss, namesFile) {
  const file = miss.included || (namesFile || /^\d/.test(miss.place) ? miss.file.name : "");
  const separator = !file || !miss.place ? "" : /^\d/.test(miss.place) ? ":" : ": ";
  return file + separator + miss.place || "the whole file";
}

function missColumns(file) {
  const code = file && codeOf(file), listing = code && code.before.listing;
  const lineOf = miss => listing && listing.numbered[miss.line - 1];
  return [
    {
      title: "Place", class: "place",
      cell: miss => miss.line
        ? link({file: miss.file, view: "code", line: miss.line}, placeOf(miss, !file))
        : html("span", {}, placeOf(miss, !file)),
    },
    {
      title: "What was held back, and why", class: "cause", key: miss => miss.rewriter.name,
      cell: miss => [
        html("strong", {title: miss.rewriter.text}, miss.rewriter.name), ": ", miss.reason,
        lineOf(miss) && html("code", {class: "rule muted"}, lineOf(miss).text.trim().slice(0, 200)),
      ],
    },
  ];
}

function causeOf(miss) {
  return `${miss.rewriter.name}: ${miss.reason}`;
}

function causesCard(misses, file) {
  const rows = commonest(misses.map(miss => [causeOf(miss), 1]), CAUSES_CHARTED).map(
    ([find, count]) => ({label: link({file, view: "missed", find}, find), values: [count]}));
  return card("Commonest reasons", barChart(rows, ["held"]));
}

function missedView({file, find}, files) {
  const uses = usesIn(files, "missed"), misses = files.flatMap(missesOf);
  if (!uses.length) return card("Missed rewrites", nothing("No rewrite was held back."));
  const leftOut = sum(uses, use => use.count) - misses.length;
  const textOf = miss => `${placeOf(miss, !file)} ${causeOf(miss)}`;
  return [
    misses.length > 1 && causesCard(misses, file),
    leftOut > 0 && notice(`The page has no room for ${counted(leftOut, "more place")}. `,
      html("code", {}, "-fopt-info-missed"), " prints them all."),
    card("Missed rewrites",
      table({label: "missed rewrites", columns: missColumns(file), rows: misses, textOf,
        filter: find})),
  ];
}
