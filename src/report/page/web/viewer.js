/* The ways of comparing a view's pictures, and the values under the pixel cursor. */
/* global html, button, Stage, loadView, pixelOf */
/* exported Viewer */

const BLINK_MILLISECONDS = 600;
const ROOM = 440;
const ROOM_WITH_TIMELINE = 480;

const MODES = [
  {name: "Side by side", needs: "capture", layout: "pair", layers: ["reference", "capture"]},
  {name: "Wipe", needs: "capture", layout: "wipe", layers: ["reference", "capture"]},
  {name: "Blink", needs: "capture", layout: "single", layers: ["reference", "capture"], blinks: true},
  {name: "Heat map", needs: "heat", layout: "single", layers: ["heat"]},
  {name: "With the mistake", needs: "mistaken", layout: "pair", layers: ["mistaken", "capture"]},
  {name: "Alpha", needs: "captureAlpha", layout: "pair", layers: ["referenceAlpha", "captureAlpha"]},
];
const VIEW_FIELDS = {mistaken: "mistakes", captureAlpha: "capture_alpha"};
const ALONE = {layout: "single", layers: ["reference"]};

class Viewer {
  constructor(page) {
    this.page = page;
    this.mode = MODES[0];
    this.blink = 0;
    this.pictures = null;
    this.requests = 0;
    this.stage = new Stage(page.timeline ? ROOM_WITH_TIMELINE : ROOM, () => this.showValues());
    const has = field => page.views.some(view => view[field] && view[field].length !== 0);
    this.modes = MODES.filter(mode => has(VIEW_FIELDS[mode.needs] || mode.needs));
    if (page.views[0].only_alpha_differs) this.mode = MODES.find(mode => mode.name === "Alpha");
    this.tabs = this.modes.map((mode, i) =>
      html("button", {type: "button", "aria-keyshortcuts": i + 1, click: () => this.choose(mode)}, mode.name));
    this.zoom = html("span", {class: "zoom"});
    this.readout = html("div", {class: "readout"});
    this.node = html("section", {class: "card", "aria-label": "Pictures"},
      html("div", {class: "toolbar"},
        this.tabs.length > 0 && html("div", {class: "tabs", role: "group", "aria-label": "View"}, this.tabs),
        html("span", {class: "spacer"}),
        html("span", {class: "zooming"},
          button("−", "Zoom out", () => this.press("-")), this.zoom, button("+", "Zoom in", () => this.press("+")),
          button("Fit", "Fit", () => this.press("0")),
          button("1:1", "Actual size", () => this.stage.zoomBy(1 / this.stage.camera.scale)))),
      this.stage.node, this.readout);
  }

  /* Returns whether the key was one of the viewer's. */
  press(key) {
    if (key === "+" || key === "=" || key === "-") this.stage.zoomBy(key === "-" ? 0.5 : 2);
    else if (key === "0") this.stage.lookAt(null);
    else if (this.modes[key - 1]) this.choose(this.modes[key - 1]);
    else return false;
    return true;
  }

  /* Blinking starts by itself unless the reader asks for less motion; choosing it again flips by hand. */
  choose(mode) {
    const starts = mode.blinks && mode !== this.mode && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    const flip = () => {
      this.blink = 1 - this.blink;
      this.draw();
    };
    clearInterval(this.timer);
    if (starts) this.timer = setInterval(flip, BLINK_MILLISECONDS);
    this.mode = mode;
    flip();
  }

  async show(view, mistake, outlines) {
    const request = ++this.requests;
    const same = view === this.view && mistake === this.mistake;
    const pictures = same ? this.pictures : await loadView(this.page, view, mistake);
    if (request !== this.requests) return;
    Object.assign(this, {view, mistake, pictures});
    this.stage.outlines = outlines;
    this.stage.unknown = (view.unknown || []).map(id => view.boxes[id - 1]).filter(Boolean);
    this.draw();
  }

  get isPreview() { return "jpeg" in this.view.reference; }

  labelOf(layer) {
    const [reference, capture] = this.page.labels;
    const cause = ((this.page.result || {}).causes || [])[this.mistake];
    const mistaken = `${reference} with this mistake put in: ${cause && cause.cause}`;
    const labels = {
      reference, capture, mistaken, heat: "Heat map", referenceAlpha: `${reference}'s alpha`, captureAlpha: `${capture}'s alpha`,
    };
    const caption = layer.startsWith("reference") ? this.view.referenceCaption : this.view.caption;
    return labels[layer] + [caption, this.isPreview && "preview"].map(text => text ? ` · ${text}` : "").join("");
  }

  draw() {
    if (!this.pictures) return;
    const mode = this.shown = [this.mode, MODES[0]].find(({needs}) => this.pictures[needs]) || ALONE;
    this.tabs.forEach((tab, i) => {
      tab.setAttribute("aria-pressed", this.modes[i] === mode);
      tab.disabled = !this.pictures[this.modes[i].needs];
    });
    const layers = mode.blinks ? [mode.layers[this.blink]] : mode.layers;
    this.stage.show(this.pictures.size, mode.layout, layers.map(layer => [this.pictures[layer], this.labelOf(layer)]));
  }

  valueIn(canvas) {
    return canvas && pixelOf(canvas, this.stage.pixel, this.pictures.size);
  }

  color(label, canvas, alphaCanvas) {
    const rgb = this.valueIn(canvas), alpha = (this.valueIn(alphaCanvas) || []).slice(0, 1);
    return rgb && html("span", {},
      html("span", {class: "swatch", style: `background: rgb(${rgb})`}), html("span", {class: "soft"}, label),
      html("span", {class: "mono"}, [...rgb, ...alpha].map(value => String(value).padStart(3)).join(" ")));
  }

  allowance() {
    const {below, above} = this.pictures;
    const [down, up] = [below, above].map(canvas => this.valueIn(canvas));
    if (!down || !up) return null;
    const all = level => [...down, ...up].every(value => value === level);
    const text = all(255) ? "not compared" : all(0) ? "none" : down.map((value, i) => `−${value}/+${up[i]}`).join("  ");
    return html("span", {}, html("span", {class: "soft"}, "Allowance"), html("span", {class: "mono"}, text));
  }

  heatLegend() {
    const stops = this.page.heat_scale;
    return html("span", {}, html("span", {class: "soft"}, this.page.heat_label), stops[0].error,
      html("span", {class: "scale", style: `background: linear-gradient(90deg, ${stops.map(stop => stop.color)})`}),
      stops[stops.length - 1].error);
  }

  showValues() {
    const {pixel, camera} = this.stage;
    this.zoom.textContent = `${Math.round(camera.scale * 100)}%`;
    if (!this.pictures) return;
    const {reference, capture, mistaken, referenceAlpha, captureAlpha} = this.pictures;
    const hint = this.isPreview ? "This frame is a preview; values can be read in the frames marked as exact."
      : "Point at a pixel to read its values. Double-click to zoom, and drag to move.";
    const values = pixel && !this.isPreview ? [
      html("span", {class: "mono"}, `${pixel.x}, ${pixel.y}`.padEnd(10)),
      this.color(this.page.labels[0], reference, referenceAlpha), this.color(this.page.labels[1], capture, captureAlpha),
      this.allowance(),
      this.shown.needs === "mistaken" && this.color("With the mistake", mistaken),
    ] : [html("span", {class: "soft"}, hint)];
    const legend = this.shown.needs === "heat" && [html("span", {class: "spacer"}), this.heatLegend()];
    const unknown = this.stage.unknown.length > 0 && html("span", {class: "unknown"},
      html("span", {class: "swatch"}), "Hatched: what a draw leaves here is unknown, so it is not checked");
    this.readout.replaceChildren(...[values, unknown, legend].flat().filter(Boolean));
  }
}
