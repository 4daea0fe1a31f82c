/* The lists beside the pictures: causes, blind spots, assumptions and elements. One entry is chosen at a time. */
/* global html, prose, card, appendInBatches */
/* exported Findings */

/* A box is null where nothing is drawn, and undefined where the page has no picture to tell by. */
function boxText(box) {
  if (box === undefined) return "";
  return box ? `${box[2]}×${box[3]} at ${box[0]}, ${box[1]}` : "not drawn";
}

class Findings {
  /* `chose` is called after `chosen` changes. An entry may have `ids` of elements, a `box` and a `frame` to go to. */
  constructor(page, chose) {
    this.page = page;
    this.chose = chose;
    this.chosen = (page.causes || [])[0] || null;
    this.buttons = new Map();
    this.boxes = new Map();
    const line = (tone, tag, name, end) => html("span", {class: "line"},
      tag && html("span", {class: `tag ${tone}`}, tag), name && html("code", {}, name), end && html("span", {class: "end"}, end));
    const soft = text => text && html("span", {class: "soft"}, prose(text));
    const elements = (page.elements || []).map((element, i) => ({...element, ids: [i + 1]}));
    this.cards = [
      this.list("Causes", page.causes, null, cause => [
        line("differs", cause.convention ? `${cause.cause} (a convention)` : cause.cause, cause.element, cause.share),
        html("span", {}, prose(cause.sentence)), soft(cause.detail)]),
      this.list("Regions", page.regions, page.regions_note, region => line("", null, boxText(region.box), region.text),
        page.region_count),
      this.list("Blind spots", page.blind_spots, page.blind_spots_note, spot => [
        line("undetermined", spot.cause, spot.element, spot.when), soft(spot.text)]),
      this.list("Assumptions", page.assumptions, page.assumptions_note, assumption => [
        line("undetermined", assumption.name, assumption.value, assumption.element), soft(assumption.text)]),
      this.list("Elements", elements, page.elements_note, element => {
        this.boxes.set(element.ids[0], html("span", {}, boxText(this.boxOf(element.ids[0]))));
        return html("span", {style: `padding-left: ${Math.min(element.depth, 8) * 12}px`},
          line("", null, element.name, this.boxes.get(element.ids[0])));
      }),
    ].filter(Boolean);
  }

  list(title, entries, note, content, total) {
    if (!entries || !(entries.length || note)) return null;
    const list = html("ul", {});
    const more = appendInBatches(list, entries, entry => {
      this.buttons.set(entry, html("button", {
        class: title === "Elements" || title === "Regions" ? "item tight" : "item", type: "button",
        "aria-pressed": entry === this.chosen, click: () => this.choose(entry === this.chosen ? null : entry),
      }, content(entry)));
      return html("li", {}, this.buttons.get(entry));
    });
    return card(title, total || entries.length, note && html("p", {class: "aside"}, prose(note)),
      entries.length > 0 && html("div", {class: "list"}, list, more));
  }

  choose(entry) {
    this.chosen = entry;
    for (const [other, button] of this.buttons) button.setAttribute("aria-pressed", other === entry);
    this.chose();
  }

  boxOf(id) {
    return this.view && this.view.boxes && this.view.boxes[id - 1];
  }

  setView(view) {
    this.view = view;
    for (const [id, node] of this.boxes) node.textContent = boxText(this.boxOf(id));
  }

  /* The index of the cause whose mistake is put in. */
  get mistake() {
    return Math.max((this.page.causes || []).indexOf(this.chosen), 0);
  }

  /* Those of the chosen entry's first element or, with none chosen, of the first element that has any. */
  get charts() {
    const elements = this.page.elements || [];
    const id = this.chosen && (this.chosen.ids || [])[0];
    return ((id ? elements[id - 1] : elements.find(element => element.charts)) || {}).charts || [];
  }

  /* The chosen entry's elements or, if it has none that are drawn, its own box. */
  get outlines() {
    if (!this.chosen) return [];
    const boxes = (this.chosen.ids || []).map(id => this.boxOf(id)).filter(Boolean).map(box => ({box}));
    return boxes.length || !this.chosen.box ? boxes : [{box: this.chosen.box, dashed: true}];
  }
}
