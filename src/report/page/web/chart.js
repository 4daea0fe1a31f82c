/* A chart: series of points over an axis, with marks for spans and events along it. */
/* global html, svg, figure, clamp, prose */
/* exported Chart */

const PLOT = {left: 46, right: 20, top: 28, bottom: 22};

/* A series is {name, style, y} and either `x`, or `step` for points that are evenly spaced from `start`. */
function xOf(series, i) {
  return series.x ? series.x[i] : (series.start || 0) + i * (series.step || 1);
}

function ticksBetween(low, high, most, whole) {
  const rough = Math.max((high - low) / most, whole ? 1 : 0);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find(multiple => unit * multiple >= rough * 0.999);
  const first = Math.ceil(low / step);
  return Array.from({length: Math.floor(high / step) - first + 1}, (_, i) => (first + i) * step + 0);
}

function extent(values) {
  const known = values.filter(value => value !== null);
  const [low, high] = known.reduce(([a, b], value) => [Math.min(a, value), Math.max(b, value)], [Infinity, -Infinity]);
  return known.length ? [low, high > low ? high : low + 1] : [0, 1];
}

const POINTS = {
  dots: (x, y) => `M${x} ${y}h0`,
  keys: (x, y) => `M${x} ${y - 5}l5 5-5 5-5-5z`,
  crosses: (x, y) => `M${x - 3} ${y - 3}l6 6m0-6l-6 6`,
};

function seriesPath(style, points, floor) {
  if (POINTS[style]) return points.map(([x, y]) => y === null ? "" : POINTS[style](x, y)).join("");
  const line = points.map(([x, y], i) => y === null ? "" : `${i && points[i - 1][1] !== null ? "L" : "M"}${x} ${y}`).join("");
  if (style !== "area" || !line) return line;
  return `M${points[0][0]} ${floor}${line.replace(/M/g, "L")}V${floor}`;
}

/* Each gives the shape of a mark from x to `end`, in a plot that runs from `top` down to `floor`. */
const band = (x, end, top, floor) => `M${x} ${top}H${Math.max(end, x + 1)}V${floor}H${x}z`;
const MARKS = {
  hold: band,
  frozen: band,
  fault: (x, end, top, floor) => band(x, Math.max(end, x + 2), floor - 4, floor),
  kept: (x, end, top, floor) => band(x - 1, Math.max(end, x + 1), floor, floor + 4),
  drop: (x, end, top) => `M${x - 4} ${top - 23}h8l-4 8z`,
  repeat: (x, end, top) => `M${x - 3} ${top - 10}h6v6h-6z`,
};

/* Drops and repeats are events, and each has a row of its own: this is how far its baseline lies above the plot. */
const EVENT_ROWS = {drop: 15, repeat: 3};

/* Events that would run into one another become one mark with a count. Gives [x, count] for each mark. */
function groupEvents(places) {
  const groups = [];
  for (const x of places) {
    const last = groups[groups.length - 1];
    if (last && x - last[0] < (last[1] > 1 ? 16 + 7 * String(last[1]).length : 10)) last[1]++;
    else groups.push([x, 1]);
  }
  return groups;
}

function markSample(kind) {
  return MARKS[kind] === band ? band(2, 16, 0, 12) : MARKS[kind](9, 12, 10 + (EVENT_ROWS[kind] || 0), kind === "kept" ? 4 : 8);
}

class Chart {
  /* `seek`, if given, is called with the x that the reader drags to. */
  constructor(data, seek) {
    this.data = data;
    this.domain = extent(data.series.flatMap(series => series.y.map((_, i) => xOf(series, i))));
    this.range = extent([...data.series.flatMap(series => series.y), ...data.from_zero ? [0] : []]);
    this.values = data.series.map(() => html("b", {}));
    this.cursor = svg("line", {class: "cursor", y1: PLOT.top - 2, visibility: "hidden"});
    const follow = event => {
      const place = (event.clientX - this.plot.getBoundingClientRect().left - PLOT.left) / this.span;
      const x = this.domain[0] + clamp(place, 0, 1) * (this.domain[1] - this.domain[0]);
      if (!seek) this.point(x);
      else if (this.plot.hasPointerCapture(event.pointerId)) seek(x);
    };
    this.plot = svg("svg", {
      class: "plot", height: data.height || 130, role: "img", "aria-label": data.title, pointermove: follow,
      pointerdown: event => {
        this.plot.setPointerCapture(event.pointerId);
        follow(event);
      },
    });
    const key = (kind, d, ...text) => html("span", {}, svg("svg", {"aria-hidden": true}, svg("path", {class: kind, d})), text);
    this.node = html("div", {class: "chart"},
      html("div", {class: "legend"}, html("h2", {}, prose(data.title)),
        data.series.map(({style, name, y}, i) => y.length > 0 &&
          key(`series ${style}`, seriesPath(style, POINTS[style] ? [[9, 6]] : [[1, 5], [17, 5]], 11), name, this.values[i])),
        (data.marks || []).filter(({spans}) => spans.length).map(({kind, name}) =>
          key(`mark ${kind}`, markSample(kind), name))),
      this.plot);
    new ResizeObserver(() => this.draw()).observe(this.node);
  }

  get span() { return this.plot.clientWidth - PLOT.left - PLOT.right; }

  across(x) {
    return Math.round((PLOT.left + (x - this.domain[0]) / (this.domain[1] - this.domain[0]) * this.span) * 10) / 10;
  }

  setDomain(domain) {
    this.domain = domain;
    this.draw();
  }

  /* Moves the cursor, and shows each series' value at its nearest point. */
  point(x) {
    this.x = x;
    for (const name of ["x1", "x2"]) this.cursor.setAttribute(name, this.across(x));
    this.cursor.setAttribute("visibility", "visible");
    this.data.series.forEach((series, n) => {
      if (series.style === "keys" || series.style === "crosses" || !series.y.length) return;
      const distance = i => Math.abs(xOf(series, i) - x);
      const nearest = series.y.reduce((best, _, i) => distance(i) < distance(best) ? i : best, 0);
      const beyond = x < xOf(series, 0) - 1 || x > xOf(series, series.y.length - 1) + (series.step || 1);
      this.values[n].textContent = figure(beyond ? null : series.y[nearest]);
    });
  }

  draw() {
    if (this.span <= 0) return;
    const {data, domain, range} = this;
    const floor = this.plot.clientHeight - PLOT.bottom;
    const right = PLOT.left + this.span;
    const down = y => Math.round((floor - (y - range[0]) / (range[1] - range[0]) * (floor - PLOT.top)) * 10) / 10;
    const within = x => x >= domain[0] && x <= domain[1];
    const levels = data.series.length === 0 ? [] : ticksBetween(...range, (floor - PLOT.top) / 24, false);
    const places = ticksBetween(...domain, this.span / 80, domain[1] - domain[0] > 2);
    const marks = (data.marks || []).flatMap(({kind, spans}) => {
      const shown = spans.filter(([first, last]) => last >= domain[0] && first <= domain[1])
        .map(span => span.map(x => this.across(clamp(x, ...domain))));
      const groups = kind in EVENT_ROWS ? groupEvents(shown.map(([x]) => x)) : null;
      const d = (groups || shown).map(([x, end]) => MARKS[kind](x, end, PLOT.top, floor)).join("");
      return [svg("path", {class: `mark ${kind}`, d}), ...(groups || []).filter(([, count]) => count > 1).map(([x, count]) =>
        svg("text", {class: "events", x: x + 6, y: PLOT.top - EVENT_ROWS[kind]}, count))];
    });
    const series = data.series.map(one => {
      const points = one.y.map((y, i) => [xOf(one, i), y]).filter(([x]) => within(x))
        .map(([x, y]) => [this.across(x), y === null ? null : down(y)]);
      const dense = one.style === "dots" && points.length > this.span / 6;
      return svg("path", {class: `series ${one.style}${dense ? " dense" : ""}`, d: seriesPath(one.style, points, floor)});
    });
    const grid = [range[0], ...levels].map(y => `M${PLOT.left} ${Math.round(down(y)) + 0.5}H${right}`).join("");
    this.cursor.setAttribute("y2", floor + 4);
    this.plot.replaceChildren(
      svg("path", {class: "grid", d: grid}),
      ...levels.map(y => svg("text", {x: PLOT.left - 8, y: down(y) + 4, "text-anchor": "end"}, figure(y))),
      ...places.filter(x => this.across(x) < right - 50).map(x =>
        svg("text", {x: this.across(x), y: floor + 17, "text-anchor": "middle"}, figure(x))),
      svg("text", {x: right, y: floor + 17, "text-anchor": "end"}, data.unit),
      ...marks, ...series, this.cursor);
    if (this.x !== undefined) this.point(this.x);
  }
}
