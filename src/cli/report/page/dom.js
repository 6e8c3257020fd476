// Making elements, and wording numbers. Text reaches the page only as text nodes and attributes.
/* exported html, svg, fill, visible, number, counted, sum */

// Control characters, and those that reorder the text around them, are shown and not obeyed.
function visible(text) {
  // eslint-disable-next-line no-control-regex
  return text.replace(/[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, character =>
    character < " " ? String.fromCharCode(0x2400 + character.charCodeAt(0)) : "\ufffd");
}

// A child is a node, a string or an array of them. Null, false and "" are left out.
function fill(element, ...children) {
  element.textContent = "";
  for (const child of children.flat(Infinity)) {
    if (child) element.append(typeof child === "string" ? visible(child) : child);
  }
  return element;
}

function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== null && value !== false) element.setAttribute(name, value);
  }
  return fill(element, children);
}

function html(tag, attributes, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const number = new Intl.NumberFormat("en-US").format;

function counted(count, singular, plural = singular + "s") {
  return `${number(count)} ${count === 1 ? singular : plural}`;
}

function sum(items, valueOf) {
  return items.reduce((total, item) => total + valueOf(item), 0);
}
