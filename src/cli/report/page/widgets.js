// What several views are made of.
/* global html, fill, number */
/* exported card, notice, nothing, button, checkbox, bar, barChart, legend, change, table */

const ROWS_AT_A_TIME = 100;

function card(title, ...children) {
  return html("section", {class: "card"}, html("h2", {}, title), children);
}

// For whatever was cut.
function notice(...children) {
  return html("p", {class: "notice", role: "note"}, children);
}

function nothing(text) {
  return html("p", {class: "nothing"}, text);
}

function button(text, label, onclick) {
  return html("button", {type: "button", "aria-label": label, title: label, onclick}, text);
}

function checkbox(text, onchange) {
  const box = html("input", {type: "checkbox", onchange: () => onchange(box.checked)});
  return html("label", {}, box, text);
}

function bar(value, most, kind) {
  const width = value ? `max(2px, ${100 * value / most}%)` : 0;
  return html("span", {class: "bar"}, html("span", {class: kind, style: `width: ${width}`}));
}

// Each row is {label, values}, with one value for each of the kinds.
function barChart(rows, kinds) {
  const most = Math.max(...rows.flatMap(row => row.values));
  return html("dl", {class: "chart"}, rows.map(({label, values}) => [
    html("dt", {}, label),
    html("dd", {}, values.map((value, i) => bar(value, most, kinds[i]))),
    html("dd", {class: "number"}, values.map(number).join(" \u2192 ")),
  ]));
}

// Each item is [kind, text].
function legend(...items) {
  return html("p", {class: "legend"},
    items.map(([kind, text]) => html("span", {}, html("i", {class: kind}), text)));
}

function change(before, after) {
  if (before === after) return html("span", {class: "change"}, "same");
  const size = 100 * Math.abs(after - before) / before;
  const amount = !before ? number(after) : size < 0.05 ? "<0.1%" : size.toFixed(1) + "%";
  return after < before ? html("span", {class: "change less"}, "\u2212" + amount)
    : html("span", {class: "change more"}, "+" + amount);
}

function comparison(column, direction) {
  return (first, second) => {
    const a = column.key(first), b = column.key(second);
    return a < b ? -direction : a > b ? direction : 0;
  };
}

// A table that sorts, filters and shows more rows on request. A column is {title, cell, key,
// class}, and sorts if it has a key. `textOf` gives the text of a row that the filter looks in.
function table({label, columns, rows, textOf, filter = ""}) {
  const body = html("tbody", {}), status = html("span", {class: "muted", role: "status"});
  const search = html("input", {
    type: "search", placeholder: "Filter", "aria-label": `Filter ${label}`, value: filter,
    oninput: () => draw(),
  });
  const more = html("button", {type: "button", class: "more-rows", onclick: showMore}, "Show more");
  const headings = columns.map(column => html("th", {scope: "col", class: column.class || null},
    column.key ? html("button", {type: "button", onclick: () => sortBy(column)}, column.title)
      : column.title));
  let sorted = rows, matching = rows;

  function addRows() {
    for (const row of matching.slice(body.rows.length, body.rows.length + ROWS_AT_A_TIME)) {
      body.append(html("tr", {},
        columns.map(column => html("td", {class: column.class || null}, column.cell(row)))));
    }
    more.hidden = body.rows.length === matching.length;
    fill(status, `${number(body.rows.length)} of ${number(matching.length)} shown`);
  }

  function showMore() {
    const first = body.rows.length;
    addRows();
    body.rows[first].tabIndex = -1;
    body.rows[first].focus();
  }

  function draw() {
    const wanted = search.value.trim().toLowerCase();
    matching = wanted ? sorted.filter(row => textOf(row).toLowerCase().includes(wanted)) : sorted;
    fill(body);
    addRows();
  }

  function sortBy(column) {
    const heading = headings[columns.indexOf(column)], was = heading.getAttribute("aria-sort");
    const ascends = was ? was === "descending" : typeof column.key(rows[0]) === "string";
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", ascends ? "ascending" : "descending");
    sorted = rows.slice().sort(comparison(column, ascends ? 1 : -1));
    draw();
  }

  draw();
  return [
    html("div", {class: "toolbar"}, search, status),
    html("table", {"aria-label": label}, html("thead", {}, html("tr", {}, headings)), body),
    more,
  ];
}
