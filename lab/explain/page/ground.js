// What lies behind the objects: generations, dirty cards, and a band for each range.
import { LETTER_WIDTH } from "../../output/page/chart.js";
import { asAddress, asBytes, counted } from "../../output/page/format.js";
import { STEP } from "./steps.js";
import { ROW, isCollected, middleOf } from "./view.js";

/** @type {function(Layout, string): object[]} neighbouring regions of one generation, merged */
function generationRuns(layout, moment) {
  const runs = [];
  for (const { [moment]: region, left, right } of layout.regions) {
    const name = region ? region.generation : "free", last = runs[runs.length - 1];
    if (last && last.name === name) last.right = right;
    else runs.push({ name, left, right });
  }
  return runs;
}

/** @type {function(d3.Selection, object, Layout, string): d3.Selection} */
function addGenerations(svg, result, layout, moment) {
  const isUpper = moment === "before", height = ROW.upper + ROW.height + 8;
  const layer = svg.append("g");
  const runs = layer.selectAll("g").data(generationRuns(layout, moment)).join("g")
    .attr("class", run => run.name === "free" ? "generation free" : "generation");
  runs.append("rect").attr("rx", 8).attr("x", run => run.left + 2)
    .attr("width", run => Math.max(run.right - run.left - 4, 1))
    .attr("y", isUpper ? 0 : ROW.whole - height).attr("height", height)
    .append("title").text(run => run.name);
  runs.append("text").attr("x", run => run.left + 10).attr("y", isUpper ? 18 : ROW.whole - 9)
    .text(({ name, left, right }) => {
      const remark = isUpper && !isCollected(result, name) ? ", not collected" : "";
      return (name === "free" ? [isUpper ? "not yet in use" : "released"]
        : [`${name} ${moment}${remark}`, `${name} ${moment}`, name])
        .find(text => text.length * LETTER_WIDTH < right - left - 10);
    });
  return layer;
}

/** @type {function(d3.Selection, Layout, string): d3.Selection} a large heap, region by region */
function addRegionBlocks(svg, layout, moment) {
  const y = moment === "before" ? ROW.upper : ROW.lower;
  const regions = layout.regions.map(pair => pair[moment]).filter(each => each && each.used)
    .map(region => ({ ...region, ...layout.span(region.start, region.used) }));
  const blocks = svg.append("g").selectAll("g").data(regions).join("g").attr("class", "region");
  const level = region => ROW.height *
    (moment === "before" ? region.survived_bytes : region.object_bytes) / region.used;
  const addBlock = (style, height) => blocks.append("rect").attr("class", style)
    .attr("x", region => region.x).attr("width", region => region.width)
    .attr("y", region => y + ROW.height - height(region)).attr("height", height);
  addBlock("whole", () => ROW.height);
  addBlock("level", level);
  blocks.append("title").text(region => `${region.generation} at ${asAddress(region.start)}: ` +
    `${counted(region.objects, "object")}, ${asBytes(region.object_bytes)}`);
  return blocks;
}

/** @type {function(d3.Selection, object, Layout): d3.Selection} */
function addCards(svg, result, layout) {
  const cards = result.cards.map(card => layout.span(card.start, card.length)).filter(Boolean);
  const groups = svg.append("g").selectAll("g").data(cards).join("g").attr("class", "card");
  groups.append("rect").attr("x", card => card.x).attr("width", card => Math.max(card.width, 1))
    .attr("y", ROW.upper + ROW.height + 2).attr("height", 5);
  groups.filter(card => card.width > 60).append("text").text("dirty card")
    .attr("x", middleOf).attr("y", ROW.upper + ROW.height + 22);
  return groups;
}

/** @type {function(d3.Selection, object, Layout): d3.Selection} */
function addBands(svg, result, layout) {
  const top = ROW.upper + ROW.height, bend = (top + ROW.lower) / 2;
  const bands = result.plugs.map(plug => ({
    plug, from: layout.span(plug.from, plug.length), to: layout.span(plug.to, plug.length),
  })).filter(band => band.from && band.to);
  const outline = ({ from, to }) => {
    const [fromEnd, toEnd] = [from, to].map(span => span.x + Math.max(span.width, 0.3));
    return `M${from.x},${top}C${from.x},${bend} ${to.x},${bend} ${to.x},${ROW.lower}` +
      `H${toEnd}C${toEnd},${bend} ${fromEnd},${bend} ${fromEnd},${top}Z`;
  };
  const paths = svg.append("g").selectAll("path").data(bands).join("path")
    .attr("class", "band").classed("pinned", band => band.plug.pinned).attr("d", outline);
  paths.append("title").text(({ plug }) =>
    `${asBytes(plug.length)} from ${asAddress(plug.from)} to ${asAddress(plug.to)}`);
  return paths;
}

/** @type {function(d3.Selection, object, Layout): d3.Selection} the holes that survivors leave */
function addGaps(svg, result, layout) {
  const survivors = result.objects.filter(object => result.complete && object.after)
    .sort((a, b) => a.after.address - b.after.address);
  const gaps = layout.regions.flatMap(({ start, size }) => {
    let end = start;
    return survivors.filter(({ after }) => after.address >= start && after.address < start + size)
      .map(({ after, extent }) => {
        const gap = { length: after.address - end, ...layout.span(end, after.address - end) };
        end = after.address + extent;
        return gap;
      });
  }).filter(gap => gap.length > 0 && gap.width > 34);
  const groups = svg.append("g").selectAll("g").data(gaps).join("g").attr("class", "gap");
  groups.append("path").attr("d", ({ x, width }) => `M${x + 4},${ROW.lower + 28}v5h${width - 8}v-5`);
  groups.append("text").attr("x", middleOf).attr("y", ROW.lower + 23)
    .text(gap => (gap.width > 90 ? "gap of " : "") + asBytes(gap.length));
  return groups;
}

/** @type {function(d3.Selection, object, Layout): function(View): void} */
export function addGround(svg, result, layout) {
  addGenerations(svg, result, layout, "before");
  const after = addGenerations(svg, result, layout, "after");
  const promise = svg.append("text").attr("class", "promise").attr("x", 600).attr("y", ROW.lower + 64)
    .text("The heap after the collection takes shape here, from the plan onwards.");
  const bands = addBands(svg, result, layout), cards = addCards(svg, result, layout);
  const gaps = addGaps(svg, result, layout);
  const [upper, lower] = ["before", "after"].map(
    moment => result.complete ? d3.selectAll([]) : addRegionBlocks(svg, layout, moment));
  const untouched = new Set(layout.regions.filter(({ before, after: now }) => before && now &&
    !isCollected(result, before.generation) && before.objects === now.objects).map(pair => pair.start));
  upper.classed("older", region => !isCollected(result, region.generation));
  lower.classed("older", region => untouched.has(region.start));
  return ({ step, followed }) => {
    after.classed("faint", step < STEP.plan);
    promise.classed("absent", step >= STEP.plan);
    cards.classed("absent", step !== STEP.roots && step !== STEP.mark);
    bands.classed("absent", step < STEP.plan)
      .classed("followed", band => band.plug.objects.includes(followed));
    upper.select(".level").classed("absent", step < STEP.mark);
    gaps.classed("absent", step < STEP.compact);
    lower.classed("absent", step < STEP.compact);
  };
}
