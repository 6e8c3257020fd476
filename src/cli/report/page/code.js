// The code side by side. Only the rows that are on the screen exist as elements.
/* global html, fill, visible, number, counted, card, notice, nothing, button, checkbox, codeOf,
   alignLines, differingWords */
/* exported codeView, codeLeftOut */

// The height is that of .row in page.css.
const ROW_HEIGHT = 20, SPARE_ROWS = 20, CONTEXT_ROWS = 3, LONGEST_LINE = 1000, MAP_HEIGHT = 600;

function codeLeftOut() {
  return notice("The page has no room for this file's code. Name the file earlier in the batch, " +
    "or make a report of it alone.");
}

function differs(row) {
  return row.kind === "edited" || row.kind === "replaced";
}

// Long runs of unchanged rows each become one row {kind: "fold", count}.
function foldUnchanged(rows) {
  const folded = [];
  for (let start = 0, end = 0; start < rows.length; start = end) {
    while (end < rows.length && differs(rows[end]) === differs(rows[start])) end++;
    const from = start ? start + CONTEXT_ROWS : 0;
    const to = end < rows.length ? end - CONTEXT_ROWS : end;
    const folds = !differs(rows[start]) && to - from > 1;
    for (let i = start; i < end; i++) {
      if (!folds || i < from || i >= to) folded.push(rows[i]);
      else if (i === from) folded.push({kind: "fold", count: to - from});
    }
  }
  return folded;
}

function clipped({text}) {
  return text.length <= LONGEST_LINE ? text
    : `${text.slice(0, LONGEST_LINE)} \u2026 ${number(text.length - LONGEST_LINE)} more characters`;
}

function drawText(row, side) {
  const text = clipped(row[side]);
  if (row.kind !== "edited") return text;
  return differingWords(text, clipped(row[side === "before" ? "after" : "before"]))
    .map(word => word.differs ? html("mark", {}, word.text) : word.text);
}

function drawRow(row, side, isCurrent) {
  if (row.kind === "fold")
    return html("div", {class: "row fold"}, `\u22ef ${counted(row.count, "unchanged line")}`);
  const line = row[side], current = isCurrent ? "current" : "";
  if (!line) return html("div", {class: `row blank ${current}`});
  const sign = row.kind === "same" ? "" : row.kind === "edited" ? "~"
    : side === "before" ? "\u2212" : "+";
  return html("div", {class: `row ${row.kind} ${line.kind || ""} ${current}`},
    html("span", {class: "gutter"}, line.number && String(line.number), html("i", {}, sign)),
    html("span", {class: "text"}, drawText(row, side)),
    (line.marks || []).map(({name, text}) => html("span", {class: "mark", title: text}, name)),
    (line.misses || []).map(({rewriter, reason}) =>
      html("span", {class: "mark missed"}, `missed ${rewriter.name}: ${reason}`)));
}

function makePane(side, listing) {
  const shown = html("div", {class: "rows"}), sheet = html("div", {class: "sheet"}, shown);
  const scroller = html("div",
    {class: `scroller ${side}-side`, tabindex: 0, role: "group", "aria-label": `Code ${side}`},
    sheet);
  const title = html("h3", {}, side, html("span", {}, counted(listing.numbered.length, "line")));
  return {side, shown, sheet, scroller, element: html("div", {class: "pane"}, title, scroller)};
}

// Two panes that scroll as one, and a map of where the changes are.
class SideBySide {
  constructor(code) {
    this.panes = ["before", "after"].map(side => makePane(side, code[side].listing));
    this.map = html("canvas", {
      class: "map", width: 2, height: MAP_HEIGHT, "aria-hidden": true,
      onclick: event =>
        this.goTo(Math.floor(this.rows.length * event.offsetY / this.map.clientHeight)),
    });
    this.element = html("div", {class: "panes code"}, this.panes.map(p => p.element), this.map);
    for (const pane of this.panes)
      pane.scroller.addEventListener("scroll", () => this.follow(pane), {passive: true});
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  show(rows) {
    this.rows = rows;
    this.current = -1;
    for (const {sheet} of this.panes) sheet.style.height = `${rows.length * ROW_HEIGHT}px`;
    this.drawMap();
    this.draw();
  }

  drawMap() {
    const canvas = this.map.getContext("2d"), scale = MAP_HEIGHT / this.rows.length;
    canvas.clearRect(0, 0, 2, MAP_HEIGHT);
    [["before", "#e5706b"], ["after", "#3fb27f"]].forEach(([side, colour], x) => {
      canvas.fillStyle = colour;
      this.rows.forEach((row, i) => {
        if (differs(row) && row[side])
          canvas.fillRect(x, Math.floor(i * scale), 1, Math.ceil(scale));
      });
    });
  }

  // A pane that is only catching up must not pull the other one back.
  follow(leader) {
    const {scrollTop, scrollLeft} = leader.scroller;
    if (leader.echo !== `${scrollTop} ${scrollLeft}`) {
      const other = this.panes.find(pane => pane !== leader);
      other.scroller.scrollTo(scrollLeft, scrollTop);
      other.echo = `${other.scroller.scrollTop} ${other.scroller.scrollLeft}`;
    }
    leader.echo = null;
    if (Math.abs(this.topRow() - this.drawnAt) > SPARE_ROWS / 2) this.draw();
  }

  topRow() {
    return Math.floor(this.panes[0].scroller.scrollTop / ROW_HEIGHT);
  }

  rowsOnScreen() {
    return Math.ceil(this.panes[0].scroller.clientHeight / ROW_HEIGHT);
  }

  draw() {
    this.drawnAt = this.topRow();
    const first = Math.max(0, this.drawnAt - SPARE_ROWS);
    const rows = this.rows.slice(first, this.drawnAt + this.rowsOnScreen() + SPARE_ROWS);
    for (const {side, shown} of this.panes) {
      shown.style.top = `${first * ROW_HEIGHT}px`;
      fill(shown, rows.map((row, i) => drawRow(row, side, first + i === this.current)));
    }
  }

  goTo(index) {
    this.current = index;
    const top = (index - Math.floor(this.rowsOnScreen() / 3)) * ROW_HEIGHT;
    for (const {scroller} of this.panes) scroller.scrollTop = top;
    this.draw();
  }

  // Goes to the next of these rows in a direction, round the end if need be, and says which it is.
  step(indices, direction) {
    const top = this.topRow();
    const isInView = this.current >= top && this.current <= top + this.rowsOnScreen();
    const from = isInView ? this.current : top - 0.5;
    const passed = indices.filter(index => direction > 0 ? index <= from : index < from).length;
    const place = (passed - (direction < 0) + indices.length) % indices.length;
    this.goTo(indices[place]);
    return `${number(place + 1)} of ${number(indices.length)}`;
  }

  indicesWhere(holds) {
    return [...this.rows.keys()].filter(index => holds(this.rows[index], this.rows[index - 1]));
  }
}

function holdsText(line, wanted) {
  return line && (visible(line.text).toLowerCase().includes(wanted) ||
    (line.marks || []).some(rewriter => rewriter.name.toLowerCase() === wanted));
}

function tallyOf(rows) {
  const count = (kind, side) => number(rows.filter(row => row.kind === kind && row[side]).length);
  return !rows.some(differs) ? "No differences" : `${count("replaced", "before")} removed, ` +
    `${count("replaced", "after")} added, ${count("edited", "after")} edited`;
}

function controlsFor(view, rows, route) {
  const status = html("span", {class: "muted", role: "status"});
  const stepOver = (noun, direction, holds) => {
    const indices = view.indicesWhere(holds);
    fill(status, indices.length ? `${noun} ${view.step(indices, direction)}` : `No ${noun}`);
  };
  const stepChange = direction =>
    stepOver("change", direction, (row, above) => differs(row) && !(above && differs(above)));
  const stepMatch = direction => {
    const wanted = search.value.toLowerCase();
    if (!wanted) return;
    stepOver("match", direction,
      row => holdsText(row.before, wanted) || holdsText(row.after, wanted));
  };
  const search = html("input", {
    type: "search", placeholder: "Find text or a rule", "aria-label": "Find in the code",
    value: route.find,
    onkeydown: event => event.key === "Enter" && stepMatch(event.shiftKey ? -1 : 1),
  });
  view.element.addEventListener("keydown", event => {
    const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey;
    if (isPlain && (event.key === "n" || event.key === "p")) stepChange(event.key === "n" ? 1 : -1);
  });

  // Scrolling has to wait until the view is in the page.
  Promise.resolve().then(() => {
    const index = rows.findIndex(row => row.before && row.before.number === route.line);
    view.goTo(index);
    stepMatch(1);
  });
  return html("div", {class: "toolbar"},
    search,
    button("\u2191", "Previous change (p)", () => stepChange(-1)),
    button("\u2193", "Next change (n)", () => stepChange(1)),
    checkbox("Changes only", isOn => view.show(isOn ? foldUnchanged(rows) : rows)),
    status,
    html("span", {class: "muted tally"}, tallyOf(rows)));
}

function codeView(route) {
  const code = codeOf(route.file);
  if (!code) return codeLeftOut();
  if (!code.before.listing || !code.after.listing)
    return card("Code", nothing(`pinhole cannot list this ${route.file.target} program.`));
  code.rows = code.rows || alignLines(code.before.listing.lines, code.after.listing.lines);
  const view = new SideBySide(code);
  view.show(code.rows);
  return [
    ["before", "after"].map(side => code[side].listing.cut > 0 && notice(
      `The last ${counted(code[side].listing.cut, "line")} of the code ${side} are left out, ` +
      "so the differences near the end are not real.")),
    html("section", {class: "card fills"}, controlsFor(view, code.rows, route), view.element),
  ];
}
