/* A sortable table. A cell is text, a figure {text, rank}, a {verdict, word, rank}, or {thumbnails}. */
/* global html, prose, figure, verdictBadge, card, appendInBatches */
/* exported tableCard */

const WORDS = new Intl.Collator("en", {numeric: true});

function cellContent(value) {
  if (value && value.verdict) return verdictBadge(value.verdict, value.word);
  if (value && value.thumbnails) {
    return html("div", {class: "thumbnails"}, value.thumbnails.map(({png, label}) =>
      html("img", {src: `data:image/png;base64,${png}`, alt: label, title: label})));
  }
  return value && value.text || figure(value);
}

/* Empty cells come last either way. */
function compareCells(a, b, direction) {
  if (a === null || b === null) return (a === null) - (b === null);
  return direction * (typeof a === "string" ? WORDS.compare(a, b) : a.rank - b.rank);
}

/* A row is {cells} and may have `notes`, and a `page`: `open` is then called with it when the reader chooses it.
 * An order is a column's number, from 1, and is negative if it descends. `reordered` is told of each new one. */
function tableCard({title, columns, rows, note, sorted}, open, firstOrder, reordered) {
  const body = html("tbody", {});
  const tail = html("div", {});
  const kindOf = column => (rows.find(row => row.cells[column] !== null) || {cells: []}).cells[column];
  const classes = columns.map((_, column) => (kindOf(column) || {}).text ? "number" : null);
  const buildRow = row => html("tr", row.page ? {class: "opens", click: () => open(row)} : {},
    row.cells.map((cell, column) => html("td", {class: classes[column], "data-label": cell === null ? null : columns[column]},
      row.page && column === 0 ? html("button", {type: "button"}, cell) : cellContent(cell),
      column === 0 && (row.notes || []).map(({label, text}) =>
        html("div", {class: "soft"}, label === "note" || label === "cause" ? "" : `${label}: `, prose(text))))));
  const show = list => {
    body.replaceChildren();
    tail.replaceChildren(appendInBatches(body, list, buildRow));
  };
  const sort = order => {
    const column = Math.abs(order) - 1, descends = order < 0;
    for (const head of heads) head.removeAttribute("aria-sort");
    heads[column].setAttribute("aria-sort", descends ? "descending" : "ascending");
    show([...rows].sort((a, b) => compareCells(a.cells[column], b.cells[column], descends ? -1 : 1)));
  };
  const resort = column => {
    const now = heads[column].getAttribute("aria-sort");
    const order = (now ? now === "ascending" : classes[column] === "number") ? -column - 1 : column + 1;
    sort(order);
    reordered(order);
  };
  const heads = columns.map((name, column) =>
    html("th", {scope: "col", class: classes[column], "aria-sort": column === sorted ? "ascending" : null},
      (kindOf(column) || {}).thumbnails ? name : html("button", {type: "button", click: () => resort(column)}, name)));
  const first = heads[Math.abs(firstOrder) - 1];
  if (first && first.querySelector("button")) sort(firstOrder);
  else show(rows);
  return card(title, rows.length, note && html("p", {class: "aside"}, note),
    html("div", {class: "scroll"}, html("table", {}, html("thead", {}, html("tr", {}, heads)), body)), tail);
}
