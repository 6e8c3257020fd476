// Sizes and costs before and after, for one file or a batch.
/* global html, number, counted, sum, card, notice, nothing, bar, barChart, legend, change, table,
   report, link, usesIn, figuresIn, codeOf, mnemonicOf, commonest, proofChart */
/* exported overviewView */

const CHART_ROWS = 10;

function figureTile({name, before, after}) {
  const most = Math.max(before, after);
  return html("section", {class: "card tile"},
    html("h3", {}, name.replace(/_/g, " ")),
    html("p", {class: "figure"}, number(after), change(before, after)),
    html("dl", {class: "chart"}, [["before", before], ["after", after]].map(([side, value]) => [
      html("dt", {}, side),
      html("dd", {}, bar(value, most, side)),
      html("dd", {class: "number"}, number(value)),
    ])));
}

function tiles(figures) {
  const perRow = figures.length <= 5 ? figures.length : Math.ceil(figures.length / 2);
  return html("div", {class: "tiles", style: `--per-row: ${perRow}`}, figures.map(figureTile));
}

function wholeFunctions(file) {
  const code = codeOf(file);
  const isWhole = code && [code.before, code.after].every(s => s.functions && !s.outlineCut);
  return isWhole ? [code.before.functions, code.after.functions] : null;
}

// The target's figures, and those that its outline adds.
function figuresOfFile(file) {
  const figures = figuresIn([file]), sides = wholeFunctions(file);
  const counters = {
    functions: functions => functions.length,
    blocks: functions => sum(functions, each => each.blocks.length),
  };
  for (const [name, count] of Object.entries(counters)) {
    if (sides && !file.before.has(name))
      figures.push({name, before: count(sides[0]), after: count(sides[1])});
  }
  return figures;
}

function mixCard(file) {
  // A language of statements has no mnemonics to count.
  if (file.before.has("statements")) return null;
  const counts = new Map();
  (wholeFunctions(file) || []).forEach((functions, side) => {
    for (const line of functions.flatMap(each => each.blocks).flatMap(block => block.lines)) {
      const label = mnemonicOf(line);
      if (!counts.has(label)) counts.set(label, {label, values: [0, 0]});
      counts.get(label).values[side]++;
    }
  });
  const distance = ({values}) => Math.abs(values[0] - values[1]);
  const rows = [...counts.values()].filter(distance).sort((a, b) => distance(b) - distance(a));
  return rows.length > 0 && card("Instructions that changed most",
    barChart(rows.slice(0, CHART_ROWS), ["before", "after"]),
    legend(["before", "before"], ["after", "after"]));
}

function rewritesCard(files, file) {
  const uses = usesIn(files, "fired"), missed = sum(files, each => each.missed);
  // Several targets may each have a pass with one name.
  const rows = commonest(uses.map(use => [use.rewriter.name, use.count]), CHART_ROWS).map(
    ([find, count]) => ({label: link({file, view: "rewrites", find}, find), values: [count]}));
  return card("Commonest rewrites",
    rows.length ? barChart(rows, ["after"]) : nothing("Nothing was rewritten."),
    html("p", {class: "footnote"},
      link({file, view: "rewrites"}, counted(sum(uses, use => use.count), "rewrite")), " made, ",
      link({file, view: "missed"}, `${number(missed)} missed`)));
}

function messagesOf(file) {
  return [
    html("pre", {class: "messages", tabindex: 0}, file.messages),
    file.messagesCut > 0 && notice(`${counted(file.messagesCut, "more byte")} of messages are ` +
      "left out. Standard error has them all."),
  ];
}

function fileOverview(file) {
  if (!file.ok) return card("This file failed", messagesOf(file));
  return [
    tiles(figuresOfFile(file)),
    html("div", {class: "columns"}, mixCard(file), rewritesCard([file], file)),
    proofChart(usesIn([file], "fired")),
    file.messages && card("Messages", messagesOf(file)),
  ];
}

function ratioOf(file, name) {
  const before = file.before.get(name), after = file.after.get(name);
  return before && after !== undefined ? after / before : 1;
}

function spreadCard(files) {
  const name = files.every(file => file.after.has("instructions")) ? "instructions" : "bytes";
  const bands = [
    ["over 50% fewer", ratio => ratio < 0.5], ["40\u201350% fewer", ratio => ratio < 0.6],
    ["30\u201340% fewer", ratio => ratio < 0.7], ["20\u201330% fewer", ratio => ratio < 0.8],
    ["10\u201320% fewer", ratio => ratio < 0.9], ["up to 10% fewer", ratio => ratio < 1],
    ["the same", ratio => ratio === 1], ["up to 10% more", ratio => ratio <= 1.1],
    ["10\u201350% more", ratio => ratio <= 1.5], ["over 50% more", () => true],
  ].map(([label, holds]) => ({label, holds, values: [0]}));
  for (const file of files) bands.find(band => band.holds(ratioOf(file, name))).values[0]++;
  return card(`Files by change in ${name}`, barChart(bands, ["after"]),
    html("p", {class: "footnote"}, `${counted(files.length, "file")} optimized`));
}

function figureColumn(title, name, kind) {
  return {
    title, class: `number ${kind}`, key: file => file.ok ? 1 - ratioOf(file, name) : -Infinity,
    cell: file => file.after.has(name) && file.before.has(name) && [
      html("span", {class: "muted"},
        `${number(file.before.get(name))} \u2192 ${number(file.after.get(name))} `),
      change(file.before.get(name), file.after.get(name)),
    ],
  };
}

function filesCard(files) {
  const noteOf = file => !file.ok ? "failed" : file.messages && "messages";
  const countColumn = (title, field) => ({
    title, class: "number optional", key: file => file[field],
    cell: file => file.ok && number(file[field]),
  });
  const columns = [
    {
      title: "File", key: file => file.name,
      cell: file => [
        link({file}, file.name),
        noteOf(file) && html("span", {class: `badge ${file.ok ? "pass" : "bad"}`}, noteOf(file)),
      ],
    },
    {title: "Target", class: "word optional", key: f => f.target || "", cell: f => f.target},
    figureColumn("Bytes", "bytes", ""),
    figureColumn("Instructions", "instructions", "optional"),
    countColumn("Rewrites", "fired"),
    countColumn("Missed", "missed"),
  ];
  const textOf = file => `${file.name} ${file.target || ""} ${noteOf(file)}`;
  return card(report.folder ? `Files in ${report.folder}` : "Files",
    table({label: "files", columns, rows: files, textOf}));
}

function failuresCard(failed, total) {
  const errorOf = file => (/^.*: error: .*/m.exec(file.messages) || [file.name])[0];
  return html("section", {class: "card failures"},
    html("h2", {}, `${number(failed.length)} of ${counted(total, "file")} failed`),
    failed.slice(0, CHART_ROWS).map(file => html("p", {}, link({file}, errorOf(file)))),
    failed.length > CHART_ROWS && html("p", {class: "footnote"},
      'For the rest, filter the table below by "failed".'));
}

function targetTotals(target, files) {
  const own = files.filter(file => file.target === target);
  return html("section", {},
    html("h2", {class: "group"}, target, html("span", {}, counted(own.length, "file"))),
    tiles(figuresIn(own)));
}

function batchOverview(files) {
  const done = files.filter(file => file.ok), failed = files.filter(file => !file.ok);
  const targets = [...new Set(done.map(file => file.target))];
  const unlisted = done.filter(file => !document.getElementById(`code-${file.index}`)).length;
  return [
    failed.length > 0 && failuresCard(failed, files.length),
    done.length > 0 && [
      html("div", {class: "columns"}, targets.map(target => targetTotals(target, done))),
      html("div", {class: "columns"}, spreadCard(done), rewritesCard(done, null)),
    ],
    unlisted > 0 && notice(`The page has no room for the code of ${counted(unlisted, "file")}. ` +
      "Their figures and rewrites are all counted."),
    filesCard(files),
  ];
}

function overviewView({file}, files) {
  return file ? fileOverview(file) : batchOverview(files);
}
