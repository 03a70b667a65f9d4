// The frame of a plot: scales, axes and a key. Colour never stands alone: each series also has a
// shape, and its name beside it.
import { asBytes, asCount, asTime } from "./format.js";

export const CHART_WIDTH = 1200;
export const LETTER_WIDTH = 7.6;
const LEFT_MARGIN = 82;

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
  const label = tick => tick > 0 && tick < unit ? inUnit(tick) : format(tick);
  return { title, scale: d3.scaleLinear().domain([0, most]), format: tersely(label), ticks };
}

/**
 * Sets the ranges of both scales.
 * @param {d3.Selection} parent
 * @param {{x: Axis, y: Axis, height: number, right?: number, top?: number}} plan
 * @returns {d3.Selection} the SVG element
 */
export function addChart(parent, { x, y, height, right = 30, top = 34 }) {
  const left = LEFT_MARGIN, bottom = height - 48, end = CHART_WIDTH - right;
  x.scale.range([left, end]);
  y.scale.range([bottom, top]);
  const svg = parent.append("svg").attr("class", "chart").attr("role", "img")
    .attr("aria-label", `${y.title} against ${x.title}`)
    .attr("viewBox", [0, 0, CHART_WIDTH, height]);
  const addAxis = (side, axis, length, shift) => svg.append("g").attr("class", "axis")
    .attr("transform", `translate(${shift})`)
    .call(side(axis.scale).tickValues(axis.ticks).tickFormat(axis.format)
      .tickSizeInner(-length).tickSizeOuter(0).tickPadding(11));
  addAxis(d3.axisBottom, x, bottom - top, [0, bottom]);
  addAxis(d3.axisLeft, y, end - left, [left, 0]);
  svg.append("text").attr("class", "axis-title").attr("x", 12).attr("y", 20).text(y.title);
  svg.append("text").attr("class", "axis-title").attr("x", end).attr("y", height - 8)
    .attr("text-anchor", "end").text(x.title);
  return svg;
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
        upper.y -= overlap / 2;
        lower.y = Math.min(floor, lower.y + overlap / 2);
      }
    });
  }
}

/**
 * Names each point, with a line to it from where the name found room. A name goes on the left if
 * it would cover another point on the right, and none there.
 * @param {d3.Selection} svg
 * @param {{x: number, y: number, text: string}[]} points
 * @param {number} floor
 * @returns {void}
 */
export function addPointLabels(svg, points, floor) {
  const covers = (point, side) => points.some(other => {
    const ahead = side * (other.x - point.x);
    return ahead > 8 && ahead < labelWidth(point) + 8 && Math.abs(other.y - point.y) < 17;
  });
  const labels = points.map(point => {
    const left = covers(point, 1) && !covers(point, -1) && point.x - labelWidth(point) > LEFT_MARGIN;
    return { ...point, x: point.x - (left ? labelWidth(point) : 0), side: left ? -1 : 1, point };
  });
  spreadLabels(labels, floor);
  const groups = svg.append("g").selectAll("g").data(labels).join("g");
  groups.append("path").attr("class", "leader")
    .attr("d", ({ y, side, point }) => `M${point.x + 7 * side},${point.y}L${point.x + 19 * side},${y}`);
  groups.append("text").attr("class", "point-label").attr("dy", "0.34em")
    .attr("text-anchor", label => label.side < 0 ? "end" : null)
    .attr("x", ({ side, point }) => point.x + 22 * side).attr("y", label => label.y)
    .text(label => label.text);
}
