// `compare`: memory against work, and the figures behind each point.
import {
  addChart, addKey, addPointLabels, drawToFit, labelsAmong, logAxis, placeMarks, roomForNames, symbolPath,
} from "../../output/page/chart.js";
import { asBytes, asCount, withCommas } from "../../output/page/format.js";
import { describeCosts, outcomeColumns, ranToTheEnd, troublesOf } from "./outcomes.js";
import { addHeadlines, addRemarks, addSection } from "../../output/page/parts.js";
import { addTable, describedColumns } from "../../output/page/table.js";

const VERDICTS = [
  { name: "exact", shape: d3.symbolCircle, style: "hue0" },
  { name: "estimate", shape: d3.symbolDiamond, style: "hue1" },
  { name: "wrong", shape: d3.symbolCross, style: "hue3" },
  { name: "unchecked", shape: d3.symbolSquare, style: "hollow" },
];

/** @type {function(d3.Selection, object[]): void} */
function plotCosts(section, outcomes) {
  const x = logAxis("work", outcomes.map(outcome => outcome.work), asCount);
  const y = logAxis("peak memory", outcomes.map(outcome => outcome.memory_peak_bytes), asBytes);
  const svg = addChart(section, { x, y, height: 420, right: roomForNames(outcomes) });
  const points = outcomes.map(outcome => ({
    outcome,
    kind: VERDICTS.find(kind => kind.name === outcome.verdict),
    text: outcome.name,
    x: x.scale(outcome.work),
    y: y.scale(outcome.memory_peak_bytes),
  }));
  addPointLabels(svg, labelsAmong(points, y.scale.range()[0] - 8));
  const marks = svg.append("g").selectAll("path").data(points).join("path")
    .attr("class", point => `mark ${point.kind.style}`)
    .attr("d", point => symbolPath(point.kind.shape, 130));
  placeMarks(svg, marks, point => describeCosts(point.outcome));
  const kinds = VERDICTS.filter(kind => points.some(point => point.kind === kind));
  if (kinds.length > 1 || kinds[0].name !== "exact") addKey(section, kinds);
}

/** @type {function(d3.Selection, object[]): void} */
function addCostPlot(section, outcomes) {
  const plot = section.append("div");
  drawToFit(plot, () => plotCosts(plot.text(""), outcomes));
}

/** @type {function(d3.Selection, object): void} */
export function showComparison(main, result) {
  const { strategies, truth } = result;
  main.append("h1").text("What each strategy costs");
  if (truth) {
    addHeadlines(main, [
      ["objects allocated", truth.objects_allocated, withCommas],
      ["bytes allocated", truth.bytes_allocated, asBytes],
      ["objects live at the end", truth.live_objects, withCommas],
      ["bytes live at the end", truth.live_bytes, asBytes],
    ]);
  }
  addRemarks(main, "finding", result.conclusion);
  addRemarks(main, "warning", [...result.warnings, ...strategies.flatMap(troublesOf)]);

  const plotted = strategies.filter(
    outcome => ranToTheEnd(outcome) && outcome.work > 0 && outcome.memory_peak_bytes > 0);
  const others = strategies.filter(each => !plotted.includes(each) && each.name !== "none")
    .map(each => each.name);
  const section = addSection(main, "Memory against work",
    "Lower is less memory. Work mixes kinds of count, so it does not show which is faster." +
    (others.length ? ` Not plotted, as they have no cost or did not finish: ${others.join(", ")}.` : ""));
  if (plotted.length) addCostPlot(section.attr("id", "all"), plotted);
  const exact = plotted.filter(outcome => outcome.verdict === "exact");
  if (exact.length > 2 && plotted.some(outcome => outcome.verdict === "estimate"))
    addCostPlot(addSection(main, "The exact ones, closer up"), exact);

  addTable(addSection(main, "Results"), "strategies", strategies, outcomeColumns());
  const inFull = column => column.format === asCount ? { ...column, format: withCommas } : column;
  addTable(addSection(main, "Where the cost goes"), "costs", strategies,
    describedColumns("costs").map(inFull));
  const measured = strategies.filter(outcome => outcome.accuracy)
    .map(outcome => ({ name: outcome.name, ...outcome.accuracy }));
  if (measured.length === 0) return;
  addTable(addSection(main, "Accuracy of the live bytes"), "accuracy", measured, [
    { title: "strategy", value: "name" },
    ...describedColumns("accuracy", { bias: { format: d3.format("+.1%") } }),
  ]);
}
