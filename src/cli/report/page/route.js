// What is on view is in the address, so that Back works and any view can be linked to.
/* global html, report, isBatch */
/* exported currentRoute, addressOf, link */

// {file, view, line, find}. The file is null for the whole batch.
function currentRoute() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const chosen = /^\d+$/.test(fields.get("file")) && report.files[fields.get("file")];
  return {
    file: isBatch ? chosen || null : report.files[0],
    view: fields.get("view"),
    line: Number(fields.get("line")),
    find: fields.get("find") || "",
  };
}

function addressOf({file, ...rest}) {
  return "#" + new URLSearchParams(isBatch && file ? {file: file.index, ...rest} : rest);
}

function link(route, ...children) {
  return html("a", {href: addressOf(route)}, children);
}
