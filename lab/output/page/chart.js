// The frame of a plot: scales, axes and a key. Colour never stands alone: each series also has a
// shape, and its name beside it. A plot is drawn at the width that it has, so its text is never scaled.
import { asBytes, asCount, asTime, fitted } from "./format.js";

export const LETTER_WIDTH = 7.6;
const LEFT_MARGIN = 72;

/**
 * @typedef {object} Axis
 * @property {string} title
 * @property {d3.Scale} scale
 * @property {function(*): string} format
 * @property {Array} ticks
 */

/** @type {function(function): function(*): string} the format, without needless zeros */
const tersely = format => value => format(value).replace(/\.0+(?!\d)|(\.\d*[1-9])0+(?!\d)/, "$1");

/**
 * Bytes are ticked at powers of two, so that their labels are round.
 * @param {string} title
 * @param {number[]} values all above zero
 * @param {function(number): string} format
 * @returns {Axis}
 */
export function logAxis(title, values, format) {
  const [low, high] = d3.extent(values), room = Math.max(1.1, (high / low) ** 0.06);
  const scale = d3.scaleLog().domain([low / room, high * room]);
  const within = ticks => ticks.filter(tick => tick >= low / room && tick <= high * room);
  const powers = (base, times) =>
    within(d3.cross(d3.range(64), times, (power, each) => each * base ** power));
  const choices = format === asBytes
    ? [powers(2, [1, 1.25, 1.5, 1.75]), powers(2, [1]), powers(4, [1]), powers(32, [1])]
    : [scale.ticks().filter(Number.isInteger), powers(10, [1, 2, 5]), powers(10, [1])];
  const ticks = choices.find(choice => choice.length <= 10) || choices.pop();
  return { title: `${title} (log scale)`, scale, format: tersely(format), ticks };
}

/**
 * @param {string} title
 * @param {number[]} values
 * @param {function(number): string} format
 * @param {number} [count] about how many ticks
 * @returns {Axis} from zero
 */
export function linearAxis(title, values, format, count = 5) {
  const most = 1.04 * d3.max(values) || 1;
  const unit = format === asBytes ? 1024 ** Math.floor(Math.log2(most) / 10) : 1;
  const whole = [asBytes, asCount, asTime].includes(format);
  const ticks = d3.ticks(0, most / unit, count).map(tick => tick * unit)
    .filter(tick => !whole || unit > 1 || Number.isInteger(tick));
  // A fifth of a MiB is round only in MiB.
  const inUnit = tick => asBytes(unit).replace("1.00", (tick / unit).toFixed(2));
  const label = tick => unit > 1 && tick > 0 && tick < unit ? inUnit(tick) : format(tick);
  return { title, scale: d3.scaleLinear().domain([0, most]), format: tersely(label), ticks };
}

/**
 * @param {d3.Selection} parent
 * @param {function(): void} draw is called now, and again whenever the parent's width has changed
 * @returns {void}
 */
export function drawToFit(parent, draw) {
  let width = parent.node().clientWidth;
  draw();
  // Drawing changes the height, and an observer may not change what it watches in the same frame.
  new window.ResizeObserver(() => requestAnimationFrame(() => {
    if (parent.node().clientWidth === width) return;
    width = parent.node().clientWidth;
    draw();
  })).observe(parent.node());
}

/** @type {function(Axis): Array} the ticks of a horizontal axis whose labels have room */
function ticksThatFit({ ticks, scale, format }) {
  const half = tick => (format(tick).length + 2) * LETTER_WIDTH / 2;
  const areApart = (a, b) => Math.abs(scale(a) - scale(b)) >= half(a) + half(b);
  const stride = d3.range(1, ticks.length + 1).find(every =>
    d3.pairs(ticks.filter((_, index) => index % every === 0), areApart).every(Boolean));
  return ticks.filter((_, index) => index % stride === 0);
}

/** @type {function(d3.Selection): number} */
export const widthOf = svg => svg.node().viewBox.baseVal.width;

/**
 * Sets the ranges of both scales. The right margin is at most a third of the width.
 * @param {d3.Selection} parent
 * @param {{x: Axis, y: Axis, height: number, right?: number, top?: number}} plan
 * @returns {d3.Selection} the SVG element
 */
export function addChart(parent, { x, y, height, right = 30, top = 34 }) {
  const width = Math.max(parent.node().clientWidth, 4 * LEFT_MARGIN);
  const left = LEFT_MARGIN, bottom = height - 48, end = width - Math.min(right, width / 3);
  x.scale.range([left, end]);
  y.scale.range([bottom, top]);
  const svg = parent.append("svg").attr("class", "chart").attr("role", "img")
    .attr("aria-label", `${y.title} against ${x.title}`).attr("viewBox", [0, 0, width, height]);
  const addAxis = (side, axis, length, shift) => svg.append("g").attr("class", "axis")
    .attr("transform", `translate(${shift})`)
    .call(side(axis.scale).tickValues(axis.ticks).tickFormat(axis.format)
      .tickSizeInner(-length).tickSizeOuter(0).tickPadding(11));
  addAxis(d3.axisBottom, { ...x, ticks: ticksThatFit(x) }, bottom - top, [0, bottom]);
  addAxis(d3.axisLeft, y, end - left, [left, 0]);
  svg.append("text").attr("class", "axis-title").attr("x", 0).attr("y", 20).text(y.title);
  svg.append("text").attr("class", "axis-title").attr("x", width).attr("y", height - 8)
    .attr("text-anchor", "end").text(x.title);
  return svg;
}

/**
 * Lets the reader ask about a chart's marks, with the mouse, a tap or the arrow keys. What each one
 * says is its tooltip, and is also written under the chart.
 * @param {d3.Selection} svg it must be its parent's last child
 * @param {d3.Selection} marks their data have `x` and `y`, and they are moved there
 * @param {function(object): string} describe
 * @returns {void}
 */
export function placeMarks(svg, marks, describe) {
  marks.attr("transform", mark => `translate(${mark.x},${mark.y})`).append("title").text(describe);
  const order = marks.data().sort((a, b) => a.x - b.x || b.y - a.y), last = order.length - 1;
  if (order.length === 0) return;
  const readout = d3.select(svg.node().parentNode).append("p").attr("class", "readout")
    .attr("aria-live", "polite");
  const cursor = svg.append("rect").attr("class", "cursor");
  let at = 0;
  const show = index => {
    at = Math.max(0, Math.min(last, index));
    cursor.attr("x", order[at].x - 12).attr("y", order[at].y - 12).attr("width", 24).attr("height", 24);
    readout.text(describe(order[at]));
  };
  svg.attr("tabindex", 0).on("focus", () => show(at)).on("mousemove click", () => {
    const [x, y] = d3.mouse(svg.node());
    show(d3.scan(order.map(mark => Math.hypot(mark.x - x, mark.y - y))));
  }).on("keydown", () => {
    const index = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: last }[d3.event.key];
    if (index === undefined || d3.event.altKey || d3.event.metaKey) return;
    d3.event.preventDefault();
    show(index);
  });
}

/** @type {function({name: string}[]): number} the margin in which their labels fit */
export const roomForNames = named =>
  Math.min(320, 36 + LETTER_WIDTH * d3.max(named, each => each.name.length));

/** @type {function(d3.SymbolType, number=): string} */
export const symbolPath = (shape, area = 90) => d3.symbol().type(shape).size(area)();

/**
 * @param {d3.Selection} parent
 * @param {{name: string, shape: d3.SymbolType, style: string}[]} kinds
 * @returns {void}
 */
export function addKey(parent, kinds) {
  const items = parent.append("ul").attr("class", "key").selectAll("li").data(kinds).join("li");
  items.append("svg").attr("viewBox", "-9 -9 18 18").append("path")
    .attr("class", kind => `mark ${kind.style}`).attr("d", kind => symbolPath(kind.shape));
  items.append("span").text(kind => kind.name);
}

/**
 * @typedef {object} Label
 * @property {{x: number, y: number, text: string}} point
 * @property {1|-1} side 1 is the right
 * @property {number} y
 */

/** @type {function({text: string}): number} with the line that leads to it */
const labelWidth = label => (label.text.length + 3) * LETTER_WIDTH;

/**
 * Moves labels up or down until none covers another.
 * @param {{x: number, y: number, text: string}[]} labels their `y` is changed
 * @param {number} floor the greatest `y` allowed
 * @returns {void}
 */
export function spreadLabels(labels, floor) {
  const line = 17, end = label => label.x + labelWidth(label);
  const shareColumns = (a, b) => a.x < end(b) && b.x < end(a);
  const order = labels.slice().sort((a, b) => a.y - b.y);
  for (let round = 0; round < 100; round++) {
    order.forEach((upper, index) => {
      for (const lower of order.slice(index + 1)) {
        const overlap = line - (lower.y - upper.y);
        if (overlap <= 0 || !shareColumns(upper, lower)) continue;
        upper.y = Math.max(line / 2, upper.y - overlap / 2);
        lower.y = Math.min(floor, lower.y + overlap / 2);
      }
    });
  }
}

/**
 * For points that are scattered. Each name takes the nearest place, on either side, where it covers
 * the fewest points and earlier names.
 * @param {{x: number, y: number, text: string}[]} points
 * @param {number} floor the greatest `y` allowed
 * @returns {Label[]}
 */
export function labelsAmong(points, floor) {
  const taken = points.map(({ x, y }) => ({ left: x - 7, right: x + 7, y, reach: 15 }));
  const shifts = d3.range(0, 60, 4).flatMap(shift => [shift, -shift]);
  return points.slice().sort((a, b) => a.y - b.y).map(point => {
    const places = d3.cross(shifts, [1, -1], (shift, side) => {
      const [left, right] = d3.extent([point.x + 8 * side, point.x + labelWidth(point) * side]);
      return { point, side, left, right, y: point.y + shift, reach: 16 };
    }).filter(({ left, y }) => left > LEFT_MARGIN - LETTER_WIDTH && y > 34 && y <= floor);
    const covered = places.map(({ left, right, y }) => taken.filter(other =>
      left < other.right && other.left < right && Math.abs(y - other.y) < other.reach).length);
    taken.push(places[d3.scan(covered)]);
    return taken[taken.length - 1];
  });
}

/**
 * For the ends of curves. The names go on the right, and keep the order of their points.
 * @param {{x: number, y: number, text: string}[]} points
 * @param {number} floor
 * @returns {Label[]}
 */
export function labelsAfter(points, floor) {
  const labels = points.map(point => ({ ...point, side: 1, point }));
  spreadLabels(labels, floor);
  return labels;
}

/**
 * Names each point, with a line to it from where the name found room.
 * @param {d3.Selection} svg
 * @param {Label[]} labels
 * @returns {void}
 */
export function addPointLabels(svg, labels) {
  const groups = svg.append("g").selectAll("g").data(labels).join("g");
  groups.append("path").attr("class", "leader")
    .attr("d", ({ y, side, point }) => `M${point.x + 7 * side},${point.y}L${point.x + 19 * side},${y}`);
  groups.append("text").attr("class", "point-label").attr("dy", "0.34em")
    .attr("text-anchor", label => label.side < 0 ? "end" : null)
    .attr("x", ({ side, point }) => point.x + 22 * side).attr("y", label => label.y)
    .text(({ side, point: { x, text } }) =>
      side < 0 ? text : fitted(text, (widthOf(svg) - x - 22) / LETTER_WIDTH));
}
