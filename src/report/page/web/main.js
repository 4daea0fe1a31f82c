/* Lays a page out from the library's data. A suite's row opens as a page of its own. */
/* global html, hero, headline, tableCard, Address, Chart, Viewer, Timeline, Findings */

const report = JSON.parse(document.getElementById("data").textContent);
const main = document.getElementById("main");
const address = new Address(follow);
const cases = (report.tables || []).flatMap(table => table.rows).filter(row => row.page);
let shown = null;

/* What was chosen shows in the pictures and the first charts, so those are brought into the window. */
function reveal(viewer, timeline) {
  const top = (viewer || timeline).node.getBoundingClientRect().top;
  const bottom = ((timeline && timeline.chosenChart) || viewer || timeline).node.getBoundingClientRect().bottom;
  if (top < 0 || bottom > innerHeight) scrollBy(0, top < 0 ? top : Math.min(top, bottom - innerHeight));
}

function build(page, row) {
  const viewer = page.views && page.views.length > 0 && new Viewer(page);
  const display = view => {
    findings.setView(view);
    return viewer.show(view, findings.mistake, findings.outlines);
  };
  const timeline = page.timeline && new Timeline(page, display, frame => address.replace({frame}));
  const findings = new Findings(page, async () => {
    const entry = findings.chosen || {};
    if (timeline) timeline.setCharts(findings.charts, Boolean(findings.chosen));
    if (timeline) await timeline.jump(entry.frame === undefined ? timeline.frame : entry.frame);
    else if (viewer) await display(page.views[0]);
    if (viewer) viewer.stage.lookAtOutline();
    if (findings.chosen && (viewer || timeline)) reveal(viewer, timeline);
  });
  const charts = (page.charts || []).map(chart => new Chart(chart).node);
  const tables = (page.tables || []).filter(table => table.rows.length > 0).map((table, i) => {
    const field = i ? `sort${i + 1}` : "sort";
    return tableCard(table, openCase, address.number(field), order => address.replace({[field]: order}));
  });
  const parts = [viewer && viewer.node, timeline && timeline.node,
    charts.length > 0 && html("section", {class: "card", "aria-label": "Charts"}, charts), tables];
  const lists = findings.cards.length > 0 && html("div", {class: "findings"}, findings.cards);
  const nodes = [
    page !== report && html("nav", {}, html("button", {class: "quiet", type: "button", click: closeCase}, "← All cases")),
    hero(page, row),
    timeline && lists ? html("div", {class: "columns"}, html("div", {class: "stack"}, parts), lists)
      : html("div", {class: lists && viewer ? "still" : "stack"}, parts, lists),
  ].filter(Boolean);
  if (timeline) timeline.setCharts(findings.charts, false);
  else if (viewer) display(page.views[0]);
  return {page, nodes, viewer, timeline};
}

function show(built) {
  if (shown && shown.viewer) clearInterval(shown.viewer.timer);
  shown = built;
  main.replaceChildren(...built.nodes);
  document.getElementById("subjects").replaceChildren(...(built.page.subjects || []).map(([label, name]) =>
    html("span", {}, label, html("span", {class: "mono"}, name))));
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
    html("summary", {}, report.result_is_cut ? "The result as JSON, without its long lists" : "The result as JSON"), text);
}

/* Shows the case and the frame that the address names. */
function follow() {
  const row = cases[address.number("case") - 1];
  const page = row ? row.page : report;
  if (!shown || page !== shown.page) {
    if (shown === home) Object.assign(home, {focused: document.activeElement, scrolled: scrollY});
    show(page === report ? home : build(page, row));
    const focused = page === report ? home.focused : main.querySelector("nav button");
    if (focused) focused.focus();
    scrollTo(0, shown.scrolled || 0);
  }
  const frame = address.number("frame");
  if (!shown.timeline) return;
  shown.timeline.setPlaying(false);
  shown.timeline.seek(isNaN(frame) ? page.timeline.start : frame);
}

function openCase(row) {
  address.push({case: cases.indexOf(row) + 1, frame: null});
  follow();
}

function closeCase() {
  if (history.state && history.state.pushed) return history.back();
  address.replace({case: null, frame: null});
  return follow();
}

function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  document.getElementById("theme").textContent = dark ? "Light theme" : "Dark theme";
}

function flipTheme() {
  setTheme(document.documentElement.dataset.theme !== "dark");
}

/* Space presses a button that Tab has reached. After a click it goes on playing. */
let clicked = false;

function press(event) {
  if (event.key === "Tab") clicked = false;
  if (event.key === " " && clicked && shown.timeline) event.target.blur();
  const presses = event.key === " " && document.activeElement.matches("button, summary");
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
document.addEventListener("pointerdown", () => { clicked = true; }, true);
document.getElementById("kind").textContent = report.kind;
document.title = `${headline(report).replace(/`/g, "")} · blitref ${report.kind}`;
const home = build(report);
follow();
