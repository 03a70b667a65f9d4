// `sweep`: each strategy's cost along one line of the grid. The winners are the result's own. Each
// contest has a plot to itself, so a ring is never above a rival that was ranked. A crossover is marked
// between two points, because nothing was measured in between.
import {
  LETTER_WIDTH, addChart, addPointLabels, drawToFit, labelsAfter, linearAxis, logAxis, placeMarks,
  roomForNames, spreadLabels, symbolPath, widthOf,
} from "../../output/page/chart.js";
import { asBytes, asCount, asRatio } from "../../output/page/format.js";
import { cpuRatio, outcomeColumns, ranToTheEnd, troublesOf } from "./outcomes.js";
import { addMenu, addRemarks, addSection } from "../../output/page/parts.js";
import { addTable } from "../../output/page/table.js";

const MEASURES = [
  { key: "memory", title: "Peak memory", of: each => each.memory_peak_bytes, format: asBytes },
  { key: "work", title: "Work", of: each => each.work, format: asCount },
  { key: "cpu", title: "CPU, as a ratio to no profiler", of: cpuRatio, format: asRatio },
  { key: "cycles", title: "Simulated cycles", of: each => each.cycles, format: asCount },
];
const CONTESTS = {
  deaths: "those that report every death",
  identity: "those that keep only identity",
  counts: "those that only count",
  estimates: "the samplers",
};
const DASHES = ["none", "8 4", "2 4", "12 4 2 4"];
const HUES = 6;

/** @type {function(number|string): string} as it could be given to --set */
function asSetting(value) {
  const power = [3, 2, 1].find(each => value >= 1024 && value % 1024 ** each === 0);
  return power ? `${value / 1024 ** power}${" kmg"[power]}` : String(value);
}

/** @type {function(string, Array<number|string>): Axis} */
function settingAxis(title, values) {
  const [low, high] = d3.extent(values);
  const scale = typeof low === "string" || low === high ? d3.scalePoint().domain(values).padding(0.3)
    : (low > 0 && high / low >= 16 ? d3.scaleLog() : d3.scaleLinear()).domain([low, high]);
  scale.range([0, 1]);
  const ticks = [];
  for (const value of values)
    if (ticks.every(tick => Math.abs(scale(tick) - scale(value)) > 0.06)) ticks.push(value);
  return { title, scale, format: asSetting, ticks };
}

/** @type {function(object, string, ?string): string[]} more than one is a tie */
const winnersOf = (point, measure, group) =>
  point.strategies.filter(outcome => outcome.group === group).map(outcome => outcome.name)
    .filter(name => (point.winners[measure] || []).includes(name));

/**
 * @param {object[]} points one line of the grid, in order
 * @param {function(object): string[]} winners
 * @returns {{from: object, to: object, text: string}[]}
 */
function crossoversAlong(points, winners) {
  return d3.pairs(points.filter(point => winners(point).length === 1))
    .filter(([from, to]) => winners(from)[0] !== winners(to)[0])
    .map(([from, to]) => ({ from, to, text: `${winners(from)} → ${winners(to)}` }));
}

/** @type {function(d3.Selection, object[], function(object): number, Axis): void} */
function markCrossovers(svg, crossovers, place, y) {
  const [bottom, top] = y.scale.range();
  const labels = crossovers.map(({ from, to, text }) => {
    const width = text.length * LETTER_WIDTH, centred = (place(from) + place(to) - width) / 2;
    return { from, to, text, x: Math.max(0, Math.min(widthOf(svg) - width, centred)), y: top - 10 };
  });
  spreadLabels(labels, top - 10);
  const groups = svg.append("g").selectAll("g").data(labels).join("g").attr("class", "crossover");
  groups.append("rect").attr("x", each => place(each.from)).attr("y", top)
    .attr("width", each => place(each.to) - place(each.from)).attr("height", bottom - top)
    .append("title").text(each => each.text);
  groups.filter(each => each.y > 32).append("text")
    .attr("x", each => each.x).attr("y", each => each.y).text(each => each.text);
}

/** @type {function(object[], object): object[]} a curve for each strategy that has a cost */
function curvesOf(points, measure) {
  return points[0].strategies.map(({ name, group }, index) => ({
    name,
    group,
    index,
    stops: points.map(point => {
      const outcome = point.strategies[index], cost = measure.of(outcome);
      const counts = ranToTheEnd(outcome) && outcome.verdict !== "wrong" && cost > 0;
      return { point, outcome, index, cost, counts, unranked: outcome.unranked[measure.key] };
    }),
  })).filter(curve => curve.stops.some(stop => stop.counts));
}

/** @type {function(d3.Selection, object[], string): void} a sentence for each strategy and reason */
function explainUnranked(parent, curves, key) {
  const sentences = curves.flatMap(({ name, stops }) =>
    d3.nest().key(stop => stop.unranked).entries(stops.filter(stop => stop.unranked))
      .map(({ key: reason, values }) => {
        const where = values.map(stop => asSetting(stop.point.values[key])).join(", ");
        return `${name} is not ranked${values.length < stops.length ? ` at ${key}=${where}` : ""}: ` +
          `it ${reason}.`;
      }));
  parent.selectAll(".unranked").data(sentences).join("p").attr("class", "hint unranked").text(String);
}

/**
 * @param {d3.Selection} parent
 * @param {object[]} curves
 * @param {string} key the setting that they go along
 * @param {object} measure
 * @returns {void}
 */
function plotCurves(parent, curves, key, measure) {
  const points = curves[0].stops.map(stop => stop.point);
  const stopsOf = curve => curve.stops.filter(stop => stop.counts), stops = curves.flatMap(stopsOf);
  const winners = point => winnersOf(point, measure.key, curves[0].group);
  const crossovers = crossoversAlong(points, winners);
  const x = settingAxis(key, points.map(point => point.values[key]));
  const axisOfCosts = measure.key === "cpu" ? linearAxis : logAxis;
  const y = axisOfCosts(measure.title, stops.map(stop => stop.cost), measure.format);
  const top = 34 + 18 * Math.min(3, crossovers.length), height = top + 200 + 18 * curves.length;
  const svg = addChart(parent, { x, y, height, top, right: roomForNames(points[0].strategies) });
  const place = point => x.scale(point.values[key]);
  stops.forEach(stop => Object.assign(stop, { x: place(stop.point), y: y.scale(stop.cost) }));
  markCrossovers(svg, crossovers, place, y);

  const line = d3.line().defined(stop => stop.counts).x(stop => stop.x).y(stop => stop.y);
  const groups = svg.append("g").selectAll("g").data(curves).join("g")
    .attr("class", curve => `series hue${curve.index % HUES}`);
  groups.append("path").attr("class", "curve").attr("d", curve => line(curve.stops))
    .attr("stroke-dasharray", curve => DASHES[curve.index % DASHES.length]);
  const marks = groups.selectAll(".mark").data(stopsOf).join("path")
    .attr("class", stop => stop.unranked ? "mark hollow" : "mark")
    .attr("d", stop => symbolPath(d3.symbols[stop.index % d3.symbols.length], 70));
  const wins = stop => winners(stop.point).includes(stop.outcome.name);
  const ties = stop => winners(stop.point).length > 1;
  svg.append("g").selectAll("circle").data(stops.filter(wins)).join("circle")
    .attr("class", stop => ties(stop) ? "winner tied" : "winner").attr("r", 9)
    .attr("cx", stop => stop.x).attr("cy", stop => stop.y);
  const ends = curves.map(curve => ({ ...stopsOf(curve).pop(), text: curve.name }));
  addPointLabels(svg, labelsAfter(ends, y.scale.range()[0]));
  const standing = stop => stop.unranked ? `; not ranked, as it ${stop.unranked}`
    : !wins(stop) ? "" : ties(stop) ? "; it ties for first" : "; it wins";
  placeMarks(svg, marks, stop => `${stop.outcome.name} at ${key}=${asSetting(stop.point.values[key])}: ` +
    measure.format(stop.cost) + standing(stop));
  explainUnranked(parent, curves, key);
}

/** @type {function(d3.Selection, object[], string, object): void} */
function plotMeasure(parent, points, key, measure) {
  const curves = curvesOf(points, measure), plots = parent.append("div").attr("id", measure.key);
  const add = (title, some) => {
    if (some.length === 0) return;
    const contest = plots.append("div").attr("class", "contest");
    contest.append("h3").text(title);
    plotCurves(contest, some, key, measure);
  };
  if (!points[0].winners[measure.key]) {
    add("All groups, with no winner", curves);
    return;
  }
  for (const [group, members] of Object.entries(CONTESTS))
    add(`Among ${members}`, curves.filter(curve => curve.group === group));
  add("Those that answer nothing", curves.filter(curve => !curve.group));
}

/** @type {function(d3.Selection, object): void} with menus, if the grid has several axes */
function addCurves(section, result) {
  const keys = Object.keys(result.vary), held = { ...result.points[0].values };
  const menus = section.append("div").attr("class", "menus"), plots = section.append("div");
  let along = keys[0];
  const draw = () => {
    const points = result.points
      .filter(point => keys.every(key => key === along || point.values[key] === held[key]))
      .sort((a, b) => a.values[along] - b.values[along] || 0);
    menus.selectAll(".held").property("hidden", key => key === along);
    plots.text(points.length ? "" : "This shard has no points on that line.");
    if (points.length) MEASURES.forEach(measure => plotMeasure(plots, points, along, measure));
  };
  if (keys.length > 1) {
    addMenu(menus, "along", keys, index => {
      along = keys[index];
      draw();
    });
  }
  for (const key of keys) {
    addMenu(menus, key, result.vary[key].map(asSetting), index => {
      held[key] = result.vary[key][index];
      draw();
    }).attr("class", "held").datum(key)
      .select("select").property("selectedIndex", result.vary[key].indexOf(held[key]));
  }
  drawToFit(plots, draw);
}

/** @type {function(d3.Selection, object): void} */
export function showSweep(main, result) {
  const { points, shard } = result;
  const rows = points.flatMap(({ values, strategies }) =>
    strategies.map(outcome => ({ values, ...outcome })));
  main.append("h1").text("Where the winner changes");
  addRemarks(main, "finding", result.crossovers);
  addRemarks(main, "warning", [
    ...shard[1] > 1 ? [`This is shard ${shard[0]} of ${shard[1]}, so points are missing.`] : [],
    ...points.flatMap(point => point.warnings),
    ...rows.flatMap(troublesOf),
  ]);
  if (points.length === 0) return;
  addCurves(addSection(main, "Cost curves",
    "Lower is cheaper. A strategy is ranked only against those that answer the same questions, so each " +
    "group has its own plot. The winner is ringed, and changes somewhere in each shaded stretch. " +
    "Dashed rings are a tie: the costs are equal, or the measurements cannot tell them apart. A hollow " +
    "mark is not ranked, and a run that was wrong or stopped leaves a gap. Work mixes kinds of count, " +
    "so it has no winner."), result);
  const settings = Object.keys(result.vary)
    .map(key => ({ title: key, value: row => row.values[key], format: asSetting }));
  addTable(addSection(main, "Every run"), "runs", rows, [...settings, ...outcomeColumns()]);
}
