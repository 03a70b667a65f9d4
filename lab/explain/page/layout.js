// Where an address is drawn. The heap before and the heap after share one scale, so what stays is
// straight below itself. The scale keeps order within a region, and shortens what is long.
import { isLeftOut } from "./view.js";

const OLDEST_FIRST = ["frozen", "poh", "loh", "gen2", "gen1", "gen0"];
// The width of an ordinary object. The strip scrolls sooner than make a few objects narrower than
// `named` or `tagged`, or many narrower than `least`. Room that is left over is on the right.
const OBJECT_WIDTH = { least: 20, named: 66, tagged: 92, most: 112 };
const WIDEST_NAMED_STRIP = 1200, NARROWEST_SUMMARY = 600;
const REGION_MARGIN = 12;

/**
 * @typedef {object} Layout
 * @property {number} width
 * @property {object[]} regions each with `left`, `right`, and its `before` and `after` if any
 * @property {function(number, number): ?{x: number, width: number}} span of an address and length
 */

/** @type {function(object): object[]} each region once, the oldest generation first */
function pairRegions(result) {
  const byStart = new Map();
  for (const moment of ["before", "after"]) {
    for (const region of result.regions[moment] || []) {
      const pair = byStart.get(region.start) || { start: region.start, size: 0, used: 0 };
      pair[moment] = region;
      pair.size = Math.max(pair.size, region.size);
      pair.used = Math.max(pair.used, region.used);
      byStart.set(region.start, pair);
    }
  }
  const rank = ({ before, after }) => OLDEST_FIRST.indexOf((before || after).generation);
  return [...byStart.values()].sort((a, b) => rank(a) - rank(b) || a.start - b.start);
}

/** @type {function(object, number): boolean} */
const regionHolds = ({ start, size }, address) => address >= start && address < start + size;

/** @type {function(object[], object[], number): void} cuts regions at the edges of their objects */
function cutAtObjects(regions, objects, usual) {
  const stretches = objects.flatMap(({ before, after, extent }) =>
    [before, after].filter(Boolean).map(({ address }) => [address, address + extent]));
  const shortened = (length, most) =>
    length <= most ? length : most * (1 + Math.log10(length / most) / 2);
  for (const region of regions) {
    const own = stretches.filter(([start]) => regionHolds(region, start));
    const edges = own.length ? own.flat() : [region.start + 1];
    region.cuts = [...new Set([region.start, ...edges])].sort(d3.ascending);
    region.weights = d3.pairs(region.cuts, (from, to) => {
      const filled = own.some(([start, end]) => start <= from && to <= end);
      return own.length ? shortened(to - from, filled ? 3 * usual : usual / 2) : usual;
    });
  }
}

/** @type {function(object[], object): void} the collected regions get at least half the strip */
function cutWhole(regions, result) {
  const isOlder = ({ before }) => Boolean(before) && isLeftOut(result, before.generation);
  const bytes = older => d3.sum(regions, region => isOlder(region) === older && region.used);
  const squeeze = Math.min(1, bytes(false) / bytes(true) || 1);
  for (const region of regions) {
    const used = Math.max(region.used, 1);
    region.cuts = [region.start, region.start + used];
    region.weights = [used * (isOlder(region) ? squeeze : 1)];
  }
}

/** @type {function(object, number): Layout} `room` is the width that shows without scrolling */
export function layOutHeap(result, room) {
  const regions = pairRegions(result), objects = result.objects.filter(object => object.before);
  const usual = d3.median(objects, object => object.extent) || 1;
  if (result.complete) cutAtObjects(regions, objects, usual);
  else cutWhole(regions, result);

  const weight = d3.sum(regions, region => d3.sum(region.weights));
  const named = weight / usual * OBJECT_WIDTH[result.tag_bytes ? "tagged" : "named"] +
    2 * REGION_MARGIN * regions.length;
  const width = Math.floor(Math.max(room, !result.complete ? NARROWEST_SUMMARY
    : Math.max(Math.min(named, WIDEST_NAMED_STRIP), objects.length * OBJECT_WIDTH.least)));
  const margin = Math.min(REGION_MARGIN, width / regions.length / 12);
  const stretch = Math.min((width - 2 * margin * regions.length) / weight,
    result.complete ? OBJECT_WIDTH.most / usual : Infinity);
  let x = 0;
  for (const region of regions) {
    region.left = x;
    x += margin;
    const places = [x];
    for (const each of region.weights) places.push(x += each * stretch);
    region.scale = d3.scaleLinear().domain(region.cuts).range(places).clamp(true);
    region.right = x += margin;
  }
  if (regions.length) regions[regions.length - 1].right = width;

  const span = (address, length) => {
    const region = regions.find(each => regionHolds(each, address + length - 1));
    if (!region) return null;
    const left = region.scale(address);
    return { x: left, width: Math.max(region.scale(address + length) - left, 0) };
  };
  return { width, regions, span };
}
