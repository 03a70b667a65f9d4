// A flame graph, outermost frame on top. A box's width is its share of the box that is zoomed to.
// The graph is one stop for the Tab key, and keeps the focus whenever it is drawn again.
import { LETTER_WIDTH, drawToFit } from "../../output/page/chart.js";
import { asBytes, asPercent, counted, fitted, withCommas } from "../../output/page/format.js";
import { findFrames, mergeStacks } from "./stacks.js";

const FLAME_ROW = 26;
const NARROWEST_BOX = 1;
const NARROWEST_MATCH = 3;

/**
 * @typedef {object} Flame
 * @property {d3.HierarchyNode} root
 * @property {d3.HierarchyNode} zoom the node that has the whole width
 * @property {d3.HierarchyNode} current the node that the keys act on
 * @property {Found} found
 * @property {d3.HierarchyNode[]} drawn from left to right in each row
 */

/** @type {function(Flame, number, number): string} */
const describeShare = ({ root }, bytes, objects) =>
  `${asBytes(bytes)} in ${counted(objects, "object")}, ${asPercent(bytes / root.value)}`;

/** @type {function(Flame, d3.HierarchyNode): string} */
const describeBox = (flame, { data }) =>
  `${data.name}: ${describeShare(flame, data.bytes, data.objects)}`;

/** @type {function(Flame): string} */
function describeFound(flame) {
  const { all, outermost } = flame.found, sum = key => d3.sum(outermost, node => node.data[key]);
  if (all.size === 0) return "Nothing matches.";
  return `${all.size === 1 ? "1 box matches" : `${withCommas(all.size)} boxes match`}: ` +
    describeShare(flame, sum("bytes"), sum("objects"));
}

/** @type {function(Flame, string): (d3.HierarchyNode|undefined)} where that key leads */
function boxTowards({ current, drawn }, key) {
  const row = drawn.filter(node => node.depth === current.depth), at = row.indexOf(current);
  const isAbove = node => node !== current && current.ancestors().includes(node);
  const targets = {
    ArrowLeft: () => row[at - 1] || current,
    ArrowRight: () => row[at + 1] || current,
    ArrowUp: () => drawn.filter(isAbove).pop() || current,
    ArrowDown: () => drawn.find(node => node.parent === current) || current,
  };
  return targets[key] && targets[key]();
}

/**
 * A match that is too narrow to see is widened, and one is drawn for each pixel of a row.
 * @param {d3.Selection} svg
 * @param {Flame} flame its `drawn` is set
 * @param {number} room in pixels
 * @returns {d3.Selection} the boxes
 */
function drawBoxes(svg, flame, room) {
  const { root, zoom, found } = flame, outermost = new Set(found.outermost), taken = new Set();
  const x = d3.scaleLinear().domain([zoom.x0, zoom.x1]).range([0, room]).clamp(true);
  const share = node => x(node.x1) - x(node.x0);
  const width = node => Math.max(share(node), outermost.has(node) ? NARROWEST_MATCH : 0);
  const takesPixel = node => taken.size < taken.add(`${node.depth} ${Math.floor(x(node.x0))}`).size;
  flame.drawn = root.descendants().filter(node =>
    share(node) >= NARROWEST_BOX || (share(node) > 0 && outermost.has(node) && takesPixel(node)));
  if (!flame.drawn.includes(flame.current)) flame.current = zoom;

  svg.attr("viewBox", [0, 0, room, FLAME_ROW * (1 + d3.max(flame.drawn, node => node.depth))]);
  const boxes = svg.text("").selectAll("g").data(flame.drawn).join("g").attr("role", "button")
    .classed("leaf", node => node.data.isLeaf).classed("above", node => node.depth < zoom.depth)
    .classed("match", node => found.all.has(node))
    .attr("transform", node =>
      `translate(${Math.min(x(node.x0), room - width(node))},${node.depth * FLAME_ROW})`);
  boxes.append("title").text(node => describeBox(flame, node));
  boxes.append("rect").attr("width", width).attr("height", FLAME_ROW)
    .attr("rx", node => node.data.isLeaf ? 10 : 2);
  boxes.append("text").attr("x", 8).attr("y", 17.5)
    .text(node => fitted(node.data.name, (width(node) - 14) / LETTER_WIDTH));
  boxes.filter(node => width(node) > (node.data.name.length + 14) * LETTER_WIDTH).append("text")
    .attr("class", "amount").attr("x", node => width(node) - 8).attr("y", 17.5)
    .text(node => asBytes(node.data.bytes));
  return boxes;
}

/**
 * @param {d3.Selection} parent
 * @param {Stack[]} stacks
 * @returns {function(string): void} searches for that, and takes the reader to the result
 */
export function addFlameGraph(parent, stacks) {
  const root = d3.partition()(mergeStacks(stacks));
  const flame = { root, zoom: root, current: root, found: findFrames(root, ""), drawn: [] };
  const bar = parent.append("div").attr("class", "search");
  const field = bar.append("label").text("Search").append("input").attr("type", "search");
  const total = bar.append("output");
  const readout = parent.append("p").attr("class", "readout");
  const svg = parent.append("svg").attr("class", "flame").attr("role", "group")
    .attr("aria-label", "flame graph");

  const moveTo = (node, takeFocus) => {
    flame.current = node;
    const box = svg.selectAll("g").attr("tabindex", each => each === node ? 0 : -1)
      .filter(each => each === node);
    if (takeFocus) box.node().focus();
    readout.text(describeBox(flame, node));
  };
  const draw = () => {
    const hadFocus = svg.node().contains(document.activeElement);
    drawBoxes(svg, flame, parent.node().clientWidth).on("click", zoomTo)
      .on("mouseenter", node => readout.text(describeBox(flame, node)));
    moveTo(flame.current, hadFocus);
  };
  const zoomTo = node => {
    flame.zoom = flame.current = node;
    draw();
  };
  const search = text => {
    flame.found = findFrames(root, text);
    total.text(text.trim() ? describeFound(flame) : "");
    draw();
  };
  const goToWidestMatch = () => {
    const matches = flame.drawn.filter(node => flame.found.all.has(node));
    moveTo(matches[d3.scan(matches, (a, b) => b.value - a.value)] || flame.current, true);
  };

  field.on("input", () => search(field.property("value")))
    .on("keydown", () => d3.event.key === "Enter" && goToWidestMatch());
  svg.on("keydown", () => {
    const { key, altKey, ctrlKey, metaKey } = d3.event, target = boxTowards(flame, key);
    if (altKey || ctrlKey || metaKey || !(target || key === "Enter" || key === " ")) return;
    d3.event.preventDefault();
    if (target) moveTo(target, true);
    else zoomTo(flame.current);
  });
  d3.select(document).on("keydown.flame", () => {
    if (d3.event.key !== "Escape") return;
    d3.event.preventDefault();
    if (flame.zoom === root) field.property("value", "");
    flame.zoom = root;
    search(field.property("value"));
  });
  drawToFit(parent, draw);

  return text => {
    flame.zoom = root;
    field.property("value", text);
    search(text);
    parent.node().scrollIntoView();
    goToWidestMatch();
  };
}
