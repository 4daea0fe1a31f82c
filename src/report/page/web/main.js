/* Lays a page out from the library's data. A suite's row opens as a page of its own. */
/* global html, prose, figure, verdictBadge, tableCard, Chart, Viewer, Timeline, Findings */

const report = JSON.parse(document.getElementById("data").textContent);
const main = document.getElementById("main");
let shown = null;

function hero(page) {
  return html("header", {class: `hero ${page.verdict || ""}`},
    page.verdict && verdictBadge(page.verdict, page.verdict_word),
    html("h1", {}, prose(page.headline)),
    page.detail && html("p", {}, prose(page.detail)),
    page.facts && html("dl", {class: "facts"}, page.facts.map(([label, value]) =>
      html("div", {}, html("dt", {}, label), html("dd", {}, figure(value))))));
}

function build(page) {
  const viewer = page.views && page.views.length > 0 && new Viewer(page);
  const display = view => {
    findings.setView(view);
    return viewer.show(view, findings.mistake, findings.outlines);
  };
  const timeline = page.timeline && new Timeline(page, display);
  const findings = new Findings(page, () => {
    const entry = findings.chosen || {};
    if (timeline) timeline.setCharts(findings.charts);
    if (timeline) timeline.jump(entry.frame === undefined ? timeline.frame : entry.frame);
    else if (viewer) display(page.views[0]);
  });
  const charts = (page.charts || []).map(chart => new Chart(chart).node);
  const body = html("div", {class: "stack"}, viewer && viewer.node, timeline && timeline.node,
    charts.length > 0 && html("section", {class: "card", "aria-label": "Charts"}, charts),
    (page.tables || []).map(table => tableCard(table, openCase)));
  const nodes = [
    page !== report && html("nav", {}, html("button", {class: "quiet", type: "button", click: closeCase}, "← All cases")),
    hero(page),
    ...(page.notes || []).map(note => html("p", {class: "note"}, prose(note))),
    html("div", {class: timeline && findings.cards.length ? "columns" : "stack"},
      body, findings.cards.length > 0 && html("div", {class: "findings"}, findings.cards)),
  ].filter(Boolean);
  if (timeline) timeline.setCharts(findings.charts);
  if (timeline) timeline.seek(page.timeline.start);
  else if (viewer) display(page.views[0]);
  return {page, nodes, viewer, timeline};
}

function show(built) {
  if (shown && shown.viewer) clearInterval(shown.viewer.timer);
  shown = built;
  main.replaceChildren(...built.nodes);
  document.getElementById("subjects").replaceChildren(...(built.page.subjects || []).flatMap(([label, name]) =>
    [label, html("span", {class: "mono", title: name}, name)]));
  const keys = [
    built.viewer && built.viewer.modes.length > 0 && [["1", String(built.viewer.modes.length)], "views", "–"],
    built.viewer && [["+", "−", "0"], "zoom"],
    built.viewer && [["←", "↑", "↓", "→"], "pixel, in the picture"],
    built.timeline && [["Space"], "play"],
    built.timeline && [[",", "."], "frame"],
    built.timeline && built.viewer && [["[", "]"], "kept picture"],
    built.page !== report && [["Esc"], "all cases"],
    [["T"], "theme"],
  ].filter(Boolean);
  document.getElementById("footer").replaceChildren(
    html("p", {}, keys.map(([names, action, between]) =>
      [html("span", {}, names.map((name, i) => [i > 0 && (between || " "), html("kbd", {}, name)]), " ", action), " "])),
    report.result ? resultDetails() : "",
    html("p", {}, `Written by blitref ${report.version}. This file is whole: it loads nothing from the network.`));
}

function resultDetails() {
  const text = html("pre", {tabindex: 0});
  return html("details", {toggle: () => text.replaceChildren(JSON.stringify(report.result, null, 2))},
    html("summary", {}, "The result as JSON"), text);
}

function openCase(page) {
  Object.assign(home, {focused: document.activeElement, scrolled: scrollY});
  show(build(page));
  scrollTo(0, 0);
  main.querySelector("nav button").focus();
}

function closeCase() {
  show(home);
  home.focused.focus();
  scrollTo(0, home.scrolled);
}

function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  document.getElementById("theme").textContent = dark ? "Light theme" : "Dark theme";
}

function flipTheme() {
  setTheme(document.documentElement.dataset.theme !== "dark");
}

function press(event) {
  const presses = event.key === " " && event.target.matches("button, summary");
  if (event.ctrlKey || event.metaKey || event.altKey || presses) return;
  if (event.key.toLowerCase() === "t") flipTheme();
  else if (event.key === "Escape" && shown !== home) closeCase();
  else if (![shown.timeline, shown.viewer].some(part => part && part.press(event.key))) return;
  event.preventDefault();
}

const darkPreferred = matchMedia("(prefers-color-scheme: dark)");
darkPreferred.addEventListener("change", () => setTheme(darkPreferred.matches));
setTheme(darkPreferred.matches);
document.getElementById("theme").addEventListener("click", flipTheme);
document.addEventListener("keydown", press);
document.getElementById("kind").textContent = report.kind;
document.title = `${report.headline.replace(/`/g, "")} · blitref ${report.kind}`;
const home = build(report);
show(home);
