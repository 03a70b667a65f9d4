// What lies behind the objects: generations, dirty cards, and a band for each range.
import { LETTER_WIDTH } from "../../output/page/chart.js";
import { asAddress, asBytes, counted, isKnown } from "../../output/page/format.js";
import { ROW, STAGE, isLeftOut, isReached, middleOf } from "./view.js";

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

/** @type {function(object, string): string} */
function contentsOf(result, generation) {
  const total = key => d3.sum(result.regions.before, each => each.generation === generation && each[key]);
  return `${counted(total("objects"), "object")}, ${asBytes(total("object_bytes"))}`;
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
      const remark = isUpper && isLeftOut(result, name) ? ", not collected" : "";
      return (name === "free" ? [isUpper ? "not yet in use" : "released"]
        : result.line ? [`${name}: ${contentsOf(result, name)}`, name]
          : [`${name} ${moment}${remark}`, `${name} ${moment}`, name])
        .find(text => text.length * LETTER_WIDTH < right - left - 10);
    });
  return layer;
}

/** @type {function(d3.Selection, object, Layout, string): d3.Selection} a large heap, by region */
function addRegionBlocks(svg, result, layout, moment) {
  const y = moment === "before" ? ROW.upper : ROW.lower;
  const regions = layout.regions.map(pair => pair[moment]).filter(each => each && each.used)
    .map(region => ({ ...region, ...layout.span(region.start, region.used) }));
  const blocks = svg.append("g").selectAll("g").data(regions).join("g").attr("class", "region");
  const level = region => ROW.height / region.used *
    (moment === "before" && result.collection ? region.survived_bytes : region.object_bytes);
  const addBlock = (style, height) => blocks.append("rect").attr("class", style)
    .attr("x", region => region.x).attr("width", region => region.width)
    .attr("y", region => y + ROW.height - height(region)).attr("height", height);
  addBlock("whole", () => ROW.height);
  addBlock("level", level);
  blocks.append("title").text(region => `${region.generation} at ${asAddress(region.start)}: ` +
    (isKnown(region.objects) ? `${counted(region.objects, "object")}, ${asBytes(region.object_bytes)}`
      : asBytes(region.used)));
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
  const bands = (result.plugs || []).map(plug => ({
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

/** @type {function(d3.Selection, object, Layout, string): d3.Selection} the holes between objects */
function addGaps(svg, result, layout, moment) {
  const y = moment === "before" ? ROW.upper : ROW.lower;
  const placed = result.objects.filter(object => result.complete && object[moment])
    .map(({ [moment]: { address }, extent }) => ({ address, extent }))
    .sort((a, b) => a.address - b.address);
  const gaps = layout.regions.flatMap(({ start, size }) => {
    let end = start;
    return placed.filter(({ address }) => address >= start && address < start + size)
      .map(({ address, extent }) => {
        const gap = { length: address - end, ...layout.span(end, address - end) };
        end = address + extent;
        return gap;
      });
  }).filter(gap => gap.length > 0 && gap.width > 34);
  const groups = svg.append("g").selectAll("g").data(gaps).join("g").attr("class", "gap");
  groups.append("path").attr("d", ({ x, width }) => `M${x + 4},${y + 28}v5h${width - 8}v-5`);
  groups.append("text").attr("x", middleOf).attr("y", y + 23)
    .text(gap => (gap.width > 90 ? "gap of " : "") + asBytes(gap.length));
  return groups;
}

/** @type {function(d3.Selection, object, Layout): function(View): void} the heap between two lines */
function addGroundOfLine(svg, result, layout) {
  addGenerations(svg, result, layout, "before");
  addCards(svg, result, layout);
  addGaps(svg, result, layout, "before");
  if (!result.complete) addRegionBlocks(svg, result, layout, "before");
  if (layout.regions.length === 0)
    svg.append("text").attr("class", "promise").attr("x", layout.width / 2).attr("y", ROW.upper)
      .text("The heap is empty.");
  return () => {};
}

/** @type {function(d3.Selection, object, Layout): function(View): void} */
export function addGround(svg, result, layout) {
  if (result.line) return addGroundOfLine(svg, result, layout);
  addGenerations(svg, result, layout, "before");
  const after = addGenerations(svg, result, layout, "after");
  const promise = svg.append("text").attr("class", "promise").attr("x", layout.width / 2)
    .attr("y", ROW.lower + 64).text("The heap after the collection takes shape here.");
  const bands = addBands(svg, result, layout), cards = addCards(svg, result, layout);
  const gaps = addGaps(svg, result, layout, "after");
  const [upper, lower] = ["before", "after"].map(
    moment => result.complete ? d3.selectAll([]) : addRegionBlocks(svg, result, layout, moment));
  const untouched = new Set(layout.regions.filter(({ before, after: now }) => before && now &&
    isLeftOut(result, before.generation) && before.objects === now.objects).map(pair => pair.start));
  const byId = new Map(result.objects.map(object => [object.id, object]));
  upper.classed("older", region => isLeftOut(result, region.generation));
  lower.classed("older", region => untouched.has(region.start));
  return view => {
    const { stage, followed } = view;
    after.classed("faint", stage < STAGE.plan);
    promise.classed("absent", stage >= STAGE.plan);
    cards.classed("absent", stage !== STAGE.roots && stage !== STAGE.marks && stage !== STAGE.copies);
    bands.classed("followed", band => band.plug.objects.includes(followed))
      .classed("absent", ({ plug }) =>
        stage < STAGE.plan || !plug.objects.every(id => isReached(byId.get(id), view)));
    upper.select(".level").classed("absent", stage < STAGE.marks);
    gaps.classed("absent", stage < STAGE.outcome);
    lower.classed("absent", stage < STAGE.copies);
  };
}
