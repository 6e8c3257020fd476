// The header, and the choice of view.
/* global html, fill, visible, number, counted, sum, report, isBatch, currentRoute, addressOf,
   overviewView, rewritesView, missedView, codeView, graphView */

const VIEWS = [
  {name: "overview", title: "Overview", draw: overviewView},
  {name: "rewrites", title: "Rewrites", draw: rewritesView, counts: "fired"},
  {name: "missed", title: "Missed", draw: missedView, counts: "missed"},
  {name: "code", title: "Code", draw: codeView, needsFile: true},
  {name: "graph", title: "Graph", draw: graphView, needsFile: true},
];

const byId = id => document.getElementById(id);

function viewsOf(file) {
  if (file && !file.ok) return VIEWS.slice(0, 1);
  return VIEWS.filter(view => file || !view.needsFile);
}

// The links last from view to view, so that the keyboard keeps its place.
function showTabs(file, files, current) {
  VIEWS.forEach((view, i) => {
    const tab = byId("views").children[i];
    tab.href = addressOf({file, view: view.name});
    tab.hidden = !viewsOf(file).includes(view);
    tab.setAttribute("aria-current", view === current ? "page" : "false");
    fill(tab, view.title,
      view.counts && html("span", {}, number(sum(files, each => each[view.counts]))));
  });
}

function show() {
  const route = currentRoute(), {file} = route, files = file ? [file] : report.files;
  const view = viewsOf(file).find(each => each.name === route.view) || VIEWS[0];
  const title = file ? file.name : counted(files.length, "file");
  document.title = `${visible(title)} \u2013 pinhole report`;
  fill(byId("title"), title);
  fill(byId("about"), [file && file.target, report.options, `version ${report.version}`]
    .filter(Boolean).join(" \u00b7 "));
  byId("file").value = file ? file.index : "";
  showTabs(file, files, view);

  const main = byId("view"), hadFocus = main.contains(document.activeElement);
  fill(main, view.draw(route, files));
  if (hadFocus) main.focus({preventScroll: true});
  window.scrollTo(0, 0);
}

function offerFiles() {
  const chooser = fill(byId("file"),
    html("option", {value: ""}, `All ${counted(report.files.length, "file")}`),
    report.files.map(file =>
      html("option", {value: file.index}, file.name, !file.ok && " (failed)")));
  chooser.hidden = false;
  byId("title").className = "unseen";
  chooser.addEventListener("change", () => {
    const view = currentRoute().view || VIEWS[0].name;
    location.hash = addressOf({file: report.files[chooser.value], view});
  });
}

function offerThemes() {
  const system = matchMedia("(prefers-color-scheme: dark)"), root = document.documentElement;
  const setDark = isDark => {
    root.classList.toggle("dark", isDark);
    byId("theme").setAttribute("aria-pressed", isDark);
  };
  setDark(system.matches);
  system.addEventListener("change", () => setDark(system.matches));
  byId("theme").addEventListener("click", () => setDark(!root.classList.contains("dark")));
}

fill(byId("views"), VIEWS.map(() => html("a", {})));
if (isBatch) offerFiles();
offerThemes();
window.addEventListener("hashchange", show);
show();
