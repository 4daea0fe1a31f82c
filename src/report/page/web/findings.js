/* The lists beside the pictures: causes, blind spots, assumptions and elements. One entry is chosen at a time. */
/* global html, prose, card, appendInBatches */
/* exported Findings */

/* A box is null where nothing is drawn, and undefined where the page has no picture to tell by. */
function boxText(box) {
  if (box === undefined) return "";
  return box ? `${box[2]}×${box[3]} at ${box[0]}, ${box[1]}` : "not drawn";
}

/* The result's entries, each with the elements that it is about and the frame that shows it. */
function linked(entries, ids = [], frames = []) {
  return entries && entries.map((entry, i) =>
    ({...entry, box: entry.box && entry.box[2] > 0 ? entry.box : null, ids: ids[i], frame: frames[i]}));
}

function blindSpotsNote({verdict, pictures, blind_spots: spots}) {
  if (spots.some(spot => spot.text)) return "Mistakes that would have passed this check.";
  if (pictures || spots.length > 0) return null;
  return verdict === "match" ? "None: a mistake in any declared feature would have failed."
    : "They are looked for once the capture matches.";
}

function entryLine(tone, tag, name, end) {
  return html("span", {class: "line"},
    tag && html("span", {class: `tag ${tone}`}, tag), name && html("code", {}, name), end && html("span", {class: "end"}, end));
}

function softText(text) {
  return text && html("span", {class: "soft"}, prose(text));
}

class Findings {
  /* `chose` is called after `chosen` changes. An entry may have `ids` of elements, a `box` and a `frame` to go to. */
  constructor(page, chose) {
    const result = page.result && page.result.kind !== "case" ? page.result : {};
    const caveats = page.caveats || result.caveats || (result.sources && result.sources.flatMap(source => source.caveats || []));
    this.page = page;
    this.chose = chose;
    this.causes = linked(result.causes, page.cause_ids, page.cause_frames) || [];
    this.chosen = this.causes[0] || null;
    this.buttons = new Map();
    this.places = new Map();
    this.elements = (page.elements || []).map((element, i) => ({...element, ids: [i + 1]}));
    this.draws = page.traced && page.views && html("div", {class: "draws"});
    this.cards = [
      this.list("Causes", this.causes, null, cause => [
        entryLine("differs", cause.convention ? `${cause.cause} (a convention)` : cause.cause, cause.element || cause.draw,
          cause.tentative ? "only a lead" : cause.rival && "or"),
        html("span", {}, prose([cause.sentence, cause.note].filter(Boolean).join(" "))), softText(cause.hint)]),
      result.kind === "pair" && this.list("Regions", result.regions,
        result.total_regions > (result.regions || []).length && `The first ${result.regions.length} are listed.`,
        region => entryLine("", null, boxText(region.box), `${region.pixels} px, up to ${region.max_error}`),
        result.total_regions),
      result.blind_spots && this.list("Blind spots", linked(result.blind_spots.filter(spot => spot.text), page.spot_ids),
        blindSpotsNote(result), spot => [entryLine("undetermined", spot.cause, spot.element, spot.note), softText(spot.text)]),
      caveats && this.list("Assumptions", linked([...caveats, ...result.capture_caveats || []], page.caveat_ids),
        caveats.length + (result.capture_caveats || []).length === 0 && "None touches this result.", caveat => [
          entryLine("undetermined", caveat.name, caveat.kind === "unknown" ? "unknown" : caveat.value, caveat.element),
          softText(caveat.text)]),
      this.draws || this.elementList("Elements", this.elements, page.elements_note),
    ].filter(Boolean);
  }

  elementList(title, elements, note) {
    this.places.clear();
    return this.list(title, elements, note, element => {
      const [id] = element.ids;
      this.places.set(id, html("span", {}, this.placeOf(id)));
      return html("span", {style: `padding-left: ${Math.min(element.depth, 8) * 12}px`},
        entryLine("", null, element.name, this.places.get(id)));
    });
  }

  list(title, entries, note, content, total) {
    if (!entries || !(entries.length || note)) return null;
    const list = html("ul", {});
    const more = appendInBatches(list, entries, entry => {
      this.buttons.set(entry, html("button", {
        class: ["Elements", "Draws", "Regions"].includes(title) ? "item tight" : "item", type: "button",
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

  placeOf(id) {
    const call = this.calls && this.calls.get(id);
    const unknown = this.view && (this.view.unknown || []).includes(id);
    return [call !== undefined && `call ${call}`, unknown && "unknown", boxText(this.boxOf(id))].filter(Boolean).join(" · ");
  }

  /* A trace's draws change from frame to frame, so its list holds those of the frame that is shown. */
  setView(view) {
    this.view = view;
    this.calls = new Map(view.calls || []);
    const drawn = [...this.calls.keys()];
    if (this.draws && String(drawn) !== this.drawn) {
      this.drawn = String(drawn);
      this.draws.replaceChildren(this.elementList("Draws", drawn.map(id => this.elements[id - 1]),
        "Those of this frame, in order, each with its call in the trace."));
    }
    for (const [id, node] of this.places) node.textContent = this.placeOf(id);
  }

  /* The index of the cause whose mistake is put in. */
  get mistake() {
    return Math.max(this.causes.indexOf(this.chosen), 0);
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
