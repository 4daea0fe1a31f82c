/* The canvas that pictures are shown on: one pane or two, with one sharp zoom, outlines and a pixel cursor. */
/* global html, clamp */
/* exported Stage */

const MARGIN = 10;
const MAX_SCALE = 64;

class Stage {
  /* `room` is the height of the window to leave to the rest. `changed` is called when the zoom or the cursor moves. */
  constructor(room, changed) {
    this.room = room;
    this.changed = changed;
    this.size = [1, 1];
    this.layers = [];
    this.layout = "single";
    this.outlines = [];
    this.unknown = []; /* boxes, which are hatched */
    this.wipe = 0.5;
    this.labelRoom = 0;
    this.zoomed = null; /* {scale, x, y}: the picture's point at the pane's centre; null fits it */
    this.pixel = null;
    this.canvas = html("canvas", {});
    this.labels = ["first", "second"].map(place => html("span", {class: `label ${place}`}));
    this.handle = html("div", {
      class: "handle", role: "slider", tabindex: 0, "aria-label": "Wipe position",
      pointerdown: event => {
        event.stopPropagation();
        this.handle.setPointerCapture(event.pointerId);
      },
      pointermove: event => {
        if (this.handle.hasPointerCapture(event.pointerId)) this.setWipe(this.place(event).x / this.width);
      },
      keydown: event => {
        const step = {ArrowLeft: -0.02, ArrowRight: 0.02}[event.key];
        if (!step) return;
        event.preventDefault();
        this.setWipe(this.wipe + step);
      },
    });
    this.node = html("div", {
      class: "stage", tabindex: 0, role: "application", "aria-label": "Pictures. The arrow keys move a pixel cursor.",
      pointerdown: event => {
        this.node.setPointerCapture(event.pointerId);
        this.point(event);
      },
      pointermove: event => this.point(event),
      dblclick: event => this.zoomBy(event.shiftKey ? 0.5 : 2, this.place(event)),
      wheel: event => {
        if (!event.ctrlKey && !event.metaKey) return;
        event.preventDefault();
        this.zoomBy(2 ** (-event.deltaY / (event.deltaMode ? 8 : 240)), this.place(event));
      },
      keydown: event => this.step(event),
    }, this.canvas, this.labels, this.handle);
    new ResizeObserver(() => requestAnimationFrame(() => this.draw())).observe(this.node);
  }

  get width() { return this.node.clientWidth; }
  get paneWidth() { return this.layout === "pair" ? this.width / 2 : this.width; }

  get tallest() { return Math.max(320, innerHeight - this.room); }

  /* A picture that fits is enlarged by a whole number of the screen's pixels, so that all of its own are alike. */
  get fit() {
    const room = [this.paneWidth - 2 * MARGIN, this.tallest - 2 * MARGIN - this.labelRoom];
    const scale = Math.min(room[0] / this.size[0], room[1] / this.size[1]);
    return clamp(Math.floor(scale * devicePixelRatio) / devicePixelRatio || scale, 0.001, MAX_SCALE);
  }

  get height() {
    return Math.round(this.zoomed ? this.tallest : Math.max(this.fit * this.size[1] + 2 * MARGIN + this.labelRoom, 160));
  }

  get camera() {
    return this.zoomed || {scale: this.fit, x: this.size[0] / 2, y: this.size[1] / 2 - this.labelRoom / 2 / this.fit};
  }

  /* Where the picture's corner lies in a pane. */
  get origin() {
    const {scale, x, y} = this.camera;
    return {x: Math.round(this.paneWidth / 2 - x * scale), y: Math.round(this.height / 2 - y * scale)};
  }

  place(event) {
    const box = this.node.getBoundingClientRect();
    return {x: event.clientX - box.left, y: event.clientY - box.top};
  }

  inPicture(place) {
    const {origin, camera} = this;
    return {x: (place.x % this.paneWidth - origin.x) / camera.scale, y: (place.y - origin.y) / camera.scale};
  }

  /* `layers` is one or two [canvas, label]; `layout` is "single", "pair" or "wipe". */
  show(size, layout, layers) {
    Object.assign(this, {size, layout, layers});
    this.draw();
  }

  setWipe(wipe) {
    this.wipe = clamp(wipe, 0, 1);
    this.draw();
  }

  lookAt(zoomed) {
    this.zoomed = zoomed && {
      scale: clamp(zoomed.scale, 0.02, MAX_SCALE), x: clamp(zoomed.x, 0, this.size[0]), y: clamp(zoomed.y, 0, this.size[1]),
    };
    this.draw();
  }

  /* A zoomed picture moves to the outline, if the middle of that is out of sight. */
  lookAtOutline() {
    if (!this.zoomed || !this.outlines.length) return;
    const [left, top, width, height] = this.outlines[0].box;
    const {scale, x, y} = this.zoomed, middle = {x: left + width / 2, y: top + height / 2};
    if (2 * scale * Math.abs(middle.x - x) > this.paneWidth || 2 * scale * Math.abs(middle.y - y) > this.height) {
      this.lookAt({scale, ...middle});
    }
  }

  /* Keeps the picture's point under `place` where it is. */
  zoomBy(factor, place) {
    const {scale, x, y} = this.camera;
    const next = clamp(place ? scale * factor : 2 ** Math.round(Math.log2(scale * factor)), 0.02, MAX_SCALE);
    if (!place) return this.lookAt({scale: next, ...this.focus || {x, y}});
    const at = this.inPicture(place);
    return this.lookAt({scale: next, x: at.x + (x - at.x) * scale / next, y: at.y + (y - at.y) * scale / next});
  }

  /* What a zoom by key or button closes in on. */
  get focus() {
    if (this.pixel && document.activeElement === this.node) return {x: this.pixel.x + 0.5, y: this.pixel.y + 0.5};
    if (this.zoomed || !this.outlines.length) return null;
    const [x, y, width, height] = this.outlines[0].box;
    return {x: x + width / 2, y: y + height / 2};
  }

  point(event) {
    if (this.zoomed && this.node.hasPointerCapture(event.pointerId)) {
      const {scale, x, y} = this.zoomed;
      this.lookAt({scale, x: x - event.movementX / scale, y: y - event.movementY / scale});
    }
    const {x, y} = this.inPicture(this.place(event));
    if (x < 0 || y < 0 || x >= this.size[0] || y >= this.size[1]) return;
    this.pixel = {x: Math.floor(x), y: Math.floor(y)};
    this.draw();
  }

  step(event) {
    const way = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]}[event.key];
    if (!way || event.target !== this.node) return;
    event.preventDefault();
    const from = this.pixel || this.focus || this.camera;
    const move = (axis, at) => clamp(Math.floor(at) + way[axis] * (event.shiftKey ? 10 : 1), 0, this.size[axis] - 1);
    this.pixel = {x: move(0, from.x), y: move(1, from.y)};
    if (!this.zoomed) return this.draw();
    const {scale, x, y} = this.zoomed;
    const follow = (centre, at, room) => clamp(centre, at - room * 0.4 / scale, at + room * 0.4 / scale);
    this.lookAt({scale, x: follow(x, this.pixel.x, this.paneWidth), y: follow(y, this.pixel.y, this.height)});
  }

  draw() {
    const {width, canvas} = this;
    if (!width) return;
    this.node.classList.toggle("wipe", this.layout === "wipe");
    this.node.classList.toggle("single", this.layout === "single");
    this.handle.hidden = this.layout !== "wipe";
    this.handle.style.left = `${this.wipe * 100}%`;
    this.handle.setAttribute("aria-valuenow", Math.round(this.wipe * 100));
    this.labels.forEach((label, i) => {
      label.hidden = !this.layers[i];
      label.textContent = this.layers[i] ? this.layers[i][1] : "";
    });
    /* A label wraps in a narrow window. Its room only grows, so that the picture does not jump while it plays. */
    const room = MARGIN + Math.max(...this.labels.map(label => label.offsetHeight));
    this.labelRoom = width === this.labelledWidth ? Math.max(this.labelRoom, room) : room;
    this.labelledWidth = width;
    const {height} = this;
    this.node.style.height = `${height}px`;
    Object.assign(canvas, {width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio)});
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    const split = {single: width, pair: width / 2, wipe: this.wipe * width}[this.layout];
    const gap = this.layout === "pair" ? 1 : 0;
    this.layers.forEach(([picture], i) => {
      context.save();
      context.beginPath();
      context.rect(i ? split + gap : 0, 0, i ? width : split - gap, height);
      context.clip();
      context.translate(this.origin.x + (i && gap ? Math.round(split) : 0), this.origin.y);
      this.drawPane(context, picture);
      context.restore();
    });
    this.changed();
  }

  hatch(context) {
    const SIDE = 12;
    const tile = html("canvas", {width: SIDE, height: SIDE}).getContext("2d");
    tile.fillStyle = "#f59e0b";
    for (let i = 0; i < SIDE; i++) tile.fillRect(i, SIDE - 1 - i, 1, 1);
    const boxes = new Path2D();
    for (const box of this.unknown) boxes.rect(...box.map(value => Math.round(value * this.camera.scale)));
    Object.assign(context, {fillStyle: context.createPattern(tile.canvas, "repeat"), strokeStyle: "#f59e0b", lineWidth: 1});
    context.setLineDash([]);
    context.fill(boxes);
    context.stroke(boxes);
  }

  drawPane(context, picture) {
    const {scale} = this.camera;
    context.imageSmoothingEnabled = scale * devicePixelRatio * this.size[0] < picture.width;
    context.imageSmoothingQuality = "high";
    context.drawImage(picture, 0, 0, this.size[0] * scale, this.size[1] * scale);
    if (this.unknown.length > 0) this.hatch(context);
    /* White on black shows on any picture. */
    const outline = (box, dashes) => {
      const [x, y, width, height] = box.map(value => Math.round(value * scale));
      for (const [color, lineWidth] of [["#000a", 4], ["#fff", 2]]) {
        Object.assign(context, {strokeStyle: color, lineWidth});
        context.setLineDash(lineWidth === 2 ? dashes : []);
        context.strokeRect(x - 2, y - 2, width + 4, height + 4);
      }
    };
    for (const {box, dashed} of this.outlines) outline(box, dashed ? [5, 4] : []);
    if (this.pixel && (scale >= 4 || this.node.matches(":focus-visible"))) outline([this.pixel.x, this.pixel.y, 1, 1], []);
  }
}
