/* The top of a page: the result's verdict, its summary and its notes, in the result's own words. */
/* global html, prose, verdictBadge */
/* exported hero, headline */

const MOTION_WORDS = {match: "has its holds and states", differs: "moves otherwise"};

/* A case is badged as its row is. */
function badge(page, row) {
  const {verdict, law} = page.result || {};
  const cell = row && row.cells.find(value => value && value.verdict);
  if (cell) return verdictBadge(cell.verdict, cell.word);
  if (page.motion_verdict) return verdictBadge(page.motion_verdict, MOTION_WORDS[page.motion_verdict]);
  return verdict && verdictBadge(verdict, verdict === "match" && law);
}

function firstCause({result}) {
  return result && result.verdict === "differs" && (result.causes || [])[0];
}

function headline(page) {
  return (firstCause(page) || {}).sentence || (page.result || {}).summary || page.headline;
}

/* Notes of one label are one entry. A list of regions has a card of its own. */
function noteList(page, row) {
  const {notes = [], summary} = page.result || {};
  const fromSuite = ((row && row.notes) || []).filter(({label}) => label === "note" || label === "expected");
  const labels = new Map();
  for (const {label, text} of [...fromSuite, ...notes]) {
    if (text === summary || (label === "regions" && page.result.regions)) continue;
    labels.set(label, (labels.get(label) || new Set()).add(text));
  }
  return labels.size > 0 && html("dl", {class: "notes"}, [...labels].map(([label, lines]) =>
    html("div", {"data-label": label}, html("dt", {}, label), [...lines].map(line => html("dd", {}, prose(line))))));
}

function hero(page, row) {
  const mark = badge(page, row);
  const cause = firstCause(page);
  const more = cause ? page.result.causes.filter(other => !other.rival).length - 1 : 0;
  const detail = cause && cause.sentence ? page.result.summary + (more ? ` · the first of ${more + 1} causes` : "") : page.detail;
  return html("header", {class: `hero ${mark ? mark.classList[1] : ""}`},
    html("div", {class: "heading"}, mark, html("h1", {}, prose(headline(page)))),
    detail && html("p", {}, prose(detail)),
    noteList(page, row));
}
