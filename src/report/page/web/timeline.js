/* The scrubber, the charts that follow it, and the list of the frames whose pictures were kept. */
/* global html, button, icon, figure, clamp, Chart */
/* exported Timeline */

class Timeline {
  /* `moved` is called with the view to show, and may return a promise that settles when it is shown.
   * `stopped` is called with each frame that the reader stops at. */
  constructor(page, moved, stopped) {
    const {first, last, kept} = this.data = page.timeline;
    this.moved = moved;
    this.stopped = stopped;
    this.views = page.views || [];
    /* Each entry is [first frame, last frame, view]. */
    this.entries = kept || this.views.map((view, i) => [view.frame, view.frame, i]);
    this.window = [first, Math.max(last, first + 1)];
    this.charts = [];
    this.chartList = html("div", {});
    this.chosenList = html("div", {});
    this.toggle = button(icon("play"), "Play", () => this.press(" "));
    this.range = html("input", {
      type: "range", min: first, max: last, "aria-label": "Frame", input: () => this.jump(this.range.value),
    });
    this.output = html("output", {});
    this.named = this.views.filter(view => view.why);
    this.chips = this.named.map(view =>
      html("button", {type: "button", click: () => this.jump(view.frame)}, `${view.why} · ${figure(view.frame)}`));
    this.node = html("section", {class: "card", "aria-label": "Timeline"},
      html("div", {class: "transport"}, this.toggle,
        this.entries.length > 0 && [
          button(icon("previous"), "Previous picture", () => this.press("[")),
          button(icon("next"), "Next picture", () => this.press("]"))],
        this.range, this.output,
        last - first > 120 && [
          button("−", "Show more time", () => this.scale(2)),
          button("+", "Show less time", () => this.scale(0.5))]),
      this.chosenList,
      this.data.note && html("p", {class: "aside"}, this.data.note),
      this.chips.length > 0 && html("div", {class: "chips", role: "group", "aria-label": "Frames that were kept"}, this.chips),
      this.chartList);
  }

  /* `more` come after the timeline's own charts or, if the reader has `chosen` them, right under the scrubber. */
  setCharts(more, chosen) {
    const [own, added] = [this.data.charts, more].map(list => list.map(chart => new Chart(chart, x => this.jump(x))));
    this.charts = [...own, ...added];
    this.chosenChart = chosen && added[0];
    this.chosenList.replaceChildren(...(chosen ? added : []).map(chart => chart.node));
    this.chartList.replaceChildren(html("div", {}), ...(chosen ? own : this.charts).map(chart => chart.node));
    this.setWindow(this.window);
    if (this.frame !== undefined) for (const chart of this.charts) chart.point(this.frame);
  }

  setWindow(window) {
    this.window = window;
    for (const chart of this.charts) chart.setDomain(window);
  }

  scale(factor) {
    const {first, last} = this.data;
    const length = clamp(Math.round((this.window[1] - this.window[0]) * factor), 30, last - first);
    const start = clamp(Math.round(this.frame - length / 2), first, last - length);
    this.setWindow([start, start + length]);
  }

  seek(frame) {
    const {first, last, ticks} = this.data;
    this.range.value = this.frame = clamp(Math.round(frame), first, last);
    if (this.frame < this.window[0] || this.frame > this.window[1]) this.scale(1);
    for (const chart of this.charts) chart.point(this.frame);
    const tick = ticks && ticks[this.frame - first];
    this.output.replaceChildren(html("b", {}, `Frame ${figure(this.frame)}`),
      html("span", {class: "soft"}, ticks ? ` · tick ${figure(tick)}` : ` of ${figure(last)}`));
    if (!this.entries.length) return null;
    const distance = ([from, to]) => Math.max(from - this.frame, this.frame - to, 0);
    const entry = this.entries.reduce((best, next) => distance(next) < distance(best) ? next : best);
    const view = this.views[entry[2]];
    const caption = number => `frame ${figure(number)}${distance(entry) ? ", the nearest kept" : ""}`;
    view.caption = caption(distance(entry) ? entry[this.frame < entry[0] ? 0 : 1] : this.frame);
    view.referenceCaption = "reference_frame" in view ? caption(view.reference_frame) : view.caption;
    this.chips.forEach((chip, i) => chip.setAttribute("aria-pressed", this.named[i] === view && !distance(entry)));
    return this.moved(view);
  }

  jump(frame) {
    this.setPlaying(false);
    const shown = this.seek(frame);
    this.stopped(this.frame);
    return shown;
  }

  /* Keeps to the clock, and leaves frames out if showing them takes too long. */
  async play() {
    const {first, last, rate} = this.data;
    const run = this.playing = {from: this.frame === last ? first : this.frame, since: performance.now()};
    while (this.playing === run && this.node.isConnected) {
      await this.seek(run.from + Math.floor((performance.now() - run.since) / 1000 * rate));
      if (this.frame === last && this.playing === run) this.jump(last);
      await new Promise(requestAnimationFrame);
    }
  }

  setPlaying(playing) {
    this.toggle.replaceChildren(icon(playing ? "pause" : "play"));
    for (const name of ["aria-label", "title"]) this.toggle.setAttribute(name, playing ? "Pause" : "Play");
    if (playing) this.play();
    else this.playing = null;
  }

  /* Returns whether the key was one of the timeline's. */
  press(key) {
    const starts = this.entries.map(([frame]) => frame);
    const target = {
      ",": this.frame - 1,
      ".": this.frame + 1,
      "[": starts.filter(frame => frame < this.frame).pop(),
      "]": starts.find(frame => frame > this.frame),
    }[key];
    if (target === undefined && key !== " ") return false;
    if (key === " " && !this.playing) this.setPlaying(true);
    else this.jump(target === undefined ? this.frame : target);
    return true;
  }
}
