// `gcstats`: heap size and pauses on one timeline. What the source does not tell is left out.
import {
  addChart, addKey, drawToFit, linearAxis, placeMarks, symbolPath, widthOf,
} from "../../output/page/chart.js";
import { asBytes, asCount, asPercent, asTime, isKnown, withCommas } from "../../output/page/format.js";
import { addHeadlines, addRemarks, addSection } from "../../output/page/parts.js";
import { addTable, describedColumns } from "../../output/page/table.js";

const ASKERS = [
  { name: "started by the runtime", shape: d3.symbolCircle, style: "hue0" },
  { name: "induced by the program", shape: d3.symbolTriangle, style: "hue1" },
  { name: "forced by heaplab", shape: d3.symbolSquare, style: "hollow" },
];
const CLOCKS = [
  { key: "start_ns", title: "time", format: asTime },
  { key: "allocation_clock", title: "bytes allocated", format: asBytes },
  { key: "index", title: "collection", format: asCount },
];
const PAUSES = {
  time: { unit: "ns", title: "pause", format: asTime, suffix: "" },
  work: { unit: "work", title: "pause, in work", format: asCount, suffix: " of work" },
};

/** @type {function(object): object} */
const askerOf = collection => ASKERS[collection.by_heaplab ? 2 : collection.induced ? 1 : 0];

/** @type {function(object): string} */
function describeCollection(collection) {
  const { index, name, generation, reason, before_bytes: before, after_bytes: after } = collection;
  const pauses = Object.values(PAUSES).filter(({ unit }) => isKnown(collection[`pause_${unit}`]))
    .map(({ unit, format, suffix }) => `a pause of ${format(collection[`pause_${unit}`])}${suffix}`);
  const sizes = isKnown(before) && isKnown(after) && `heap ${asBytes(before)} → ${asBytes(after)}`;
  return [`collection ${index}`, name || (isKnown(generation) && `gen${generation}`), ...pauses, reason,
    collection.function, sizes].filter(Boolean).join(", ");
}

/**
 * @param {d3.Selection} svg
 * @param {object[]} collections
 * @param {function(object): number[]} place
 * @returns {void}
 */
function markCollections(svg, collections, place) {
  const crowded = collections.length > widthOf(svg) / 4, area = crowded ? 16 : 64;
  const inducedLast = (a, b) => crowded ? a.induced - b.induced : 0;
  const points = collections.slice().sort(inducedLast).map(collection => {
    const [x, y] = place(collection);
    return { collection, x, y, ...askerOf(collection) };
  });
  const marks = svg.classed("crowded", crowded).append("g").selectAll("path").data(points).join("path")
    .attr("class", point => `mark ${point.style}`).attr("d", point => symbolPath(point.shape, area));
  placeMarks(svg, marks, point => describeCollection(point.collection));
}

/** @type {function(d3.Selection, object[], Axis, string): void} */
function plotHeap(section, collections, x, clock) {
  const sized = collections.filter(each => isKnown(each.after_bytes));
  if (sized.length === 0) return;
  const peak = each => isKnown(each.before_bytes) ? each.before_bytes : each.after_bytes;
  const teeth = sized.flatMap(each => [[each[clock], peak(each)], [each[clock], each.after_bytes]]);
  const y = linearAxis("heap size, before and after each collection",
    teeth.map(tooth => tooth[1]), asBytes);
  const svg = addChart(section, { x, y, height: 300 }).attr("id", "heap-size");
  const area = d3.area().x(([at]) => x.scale(at)).y0(y.scale(0)).y1(([, size]) => y.scale(size));
  svg.append("path").attr("class", "wash").attr("d", area(teeth));
  svg.append("path").attr("class", "wash").attr("d", area(teeth.filter((_, index) => index % 2)));
  svg.append("path").attr("class", "curve thin hue0").attr("d", area.lineY1()(teeth));
  markCollections(svg, sized.filter(each => each.induced),
    each => [x.scale(each[clock]), y.scale(peak(each))]);
}

/** @type {function(d3.Selection, object[], Axis, string, object): void} */
function plotPauses(section, collections, x, clock, pause) {
  const length = each => each[`pause_${pause.unit}`];
  const paused = collections.filter(each => isKnown(length(each)));
  const y = linearAxis(pause.title, paused.map(length), pause.format, 4);
  const svg = addChart(section, { x, y, height: 250 }).attr("id", "pauses");
  const place = each => [x.scale(each[clock]), y.scale(length(each))];
  svg.append("path").attr("class", "leader")
    .attr("d", paused.map(each => `M${place(each)}V${y.scale(0)}`).join(""));
  markCollections(svg, paused, place);
}

/** @type {function(d3.Selection, object, ?object): void} */
function addTimeline(main, { collections, collections_total: total }, pause) {
  const section = addSection(main, "Timeline", total &&
    `Of ${withCommas(total)} collections, the page has ${withCommas(collections.length)}: ` +
    "the longest pause of each stretch. The totals count them all.");
  const clock = CLOCKS.find(({ key }) => collections.every(each => isKnown(each[key])));
  const x = linearAxis(clock.title, collections.map(each => each[clock.key]), clock.format, 10);
  addKey(section, ASKERS.filter(asker => collections.some(each => askerOf(each) === asker)));
  const plots = section.append("div");
  drawToFit(plots, () => {
    plotHeap(plots.text(""), collections, x, clock.key);
    if (pause) plotPauses(plots, collections, x, clock.key, pause);
  });
}

/** @type {function(d3.Selection, object): void} */
function addCollectionTables(main, result) {
  const generation = { format: number => `gen${number}` };
  const add = (title, id, rows, changes) =>
    addTable(addSection(main, title), id, rows, describedColumns(id, changes));
  if (result.induced_stacks.length) {
    add("Who induced collections", "induced", result.induced_stacks, {
      "not_forced": { value: row => row.not_forced ? "not forced" : "forced" },
      stack: { value: row => (row.stack || []).join(" ← ") || null },
    });
  }
  add("By generation", "generations", result.generations, { generation });
  add("Collections", "collections", result.collections, {
    generation,
    kind: { value: row => row.name || row.kind },
    reason: { value: row => row.by_heaplab ? "heaplab" : row.reason },
  });
}

/** @type {function(d3.Selection, object): void} */
export function showCollections(main, result) {
  const { summary } = result, pause = PAUSES[result.measure];
  const { unit, title, format } = pause || PAUSES.time;
  main.append("h1").text("Why it pauses");
  addHeadlines(main, [
    ["collections", summary.count, withCommas],
    ["induced", summary.induced, withCommas],
    ["more were forced by heaplab", result.by_heaplab.count || null, withCommas],
    ["of the time is stalls", summary.stalled_share || null, asPercent],
    [`of the ${result.measure} is pauses`, summary.paused_share, asPercent],
    [`longest ${title}`, summary[`max_pause_${unit}`], format],
    ["peak heap", summary.peak_bytes, asBytes],
    ["allocated", summary.allocated_bytes, asBytes],
  ]);
  addRemarks(main, "finding", result.advice.map(advice => advice.text));
  addRemarks(main, "warning", [...result.warnings, ...result.notes]);
  if (result.collections.length === 0) return;
  addTimeline(main, result, pause);
  addCollectionTables(main, result);
}
