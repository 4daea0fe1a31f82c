/* Making elements. Text only ever enters the page as text nodes, so no name from a user's file can be markup. */
/* exported html, svg, button, icon, prose, figure, verdictBadge, card, clamp, appendInBatches */

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== undefined && value !== null) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

/* An attribute whose value is a function is an event listener. A child that is null or false is left out. */
function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function button(content, label, click) {
  return html("button", {class: "quiet", type: "button", "aria-label": label, title: label, click}, content);
}

const ICONS = {
  match: "M2.5 8.5l3.5 3.5 7.5-8",
  differs: "M2.5 6h11M2.5 10h11M10.5 2l-5 12",
  undetermined: "M5 5.5a3 3 0 1 1 4.4 2.7C8.5 8.7 8 9.2 8 10.2M8 13.5v.01",
  play: "M4.5 2.5v11l9-5.5z",
  pause: "M5 3v10M11 3v10",
  previous: "M10 3L5 8l5 5",
  next: "M6 3l5 5-5 5",
};

function icon(name) {
  return svg("svg", {class: "icon", viewBox: "0 0 16 16", "aria-hidden": true}, svg("path", {d: ICONS[name]}));
}

/* A sentence from the library. What it put between backticks is set as code, and so is an option to copy. */
function prose(text) {
  return (text || "").split(/`([^`]*)`|(--accept \S+)/).map((part, i) => i % 3 && part ? html("code", {}, part) : part || "");
}

const NUMBERS = new Intl.NumberFormat("en", {maximumFractionDigits: 3});

function figure(value) {
  if (value === null || value === undefined) return "–";
  return typeof value === "number" ? NUMBERS.format(value) : value;
}

function verdictBadge(verdict, word) {
  const text = word || verdict;
  return html("span", {class: `verdict ${verdict}`}, icon(verdict), text[0].toUpperCase() + text.slice(1));
}

function card(title, count, ...children) {
  return html("section", {class: "card", "aria-label": title},
    html("h2", {}, title, html("span", {class: "count"}, figure(count))), children);
}

function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

/* Fills `parent` a batch at a time, so that a list of any length opens at once. Returns the button for more. */
function appendInBatches(parent, items, build) {
  const BATCH = 250;
  const more = html("button", {class: "quiet more", type: "button", click: addBatch});
  let shown = 0;
  function addBatch() {
    parent.append(...items.slice(shown, shown += BATCH).map(build));
    more.hidden = shown >= items.length;
    more.textContent = `Show more (${figure(items.length - shown)} left)`;
  }
  addBatch();
  return more;
}
