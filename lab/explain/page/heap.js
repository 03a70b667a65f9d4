// The picture of the heap, on a strip that scrolls. It scrolls by itself only when what matters
// most changes, so it does not undo the reader's own scrolling.
import { addArrows } from "./arrows.js";
import { addGround } from "./ground.js";
import { addHeapKey } from "./key.js";
import { layOutHeap } from "./layout.js";
import { addObjects, figuresOf } from "./objects.js";
import { ROW, STAGE, hasArrived, isLeftOut } from "./view.js";

// A browser takes seconds to fade a thousand shapes, so past this many a step is not animated.
const MOST_ANIMATED = 200;
const SCROLL_MARGIN = 24;

/** @type {function(d3.Selection): void} */
export function addHeapPatterns(parent) {
  const svg = parent.append("svg").attr("class", "patterns").attr("aria-hidden", true);
  svg.append("pattern").attr("id", "hatch").attr("width", 7).attr("height", 7)
    .attr("patternUnits", "userSpaceOnUse").attr("patternTransform", "rotate(45)")
    .append("path").attr("d", "M1,0V7");
  svg.append("marker").attr("id", "arrow").attr("viewBox", "0 0 10 10").attr("refX", 9).attr("refY", 5)
    .attr("markerWidth", 9).attr("markerHeight", 9).attr("markerUnits", "userSpaceOnUse")
    .attr("orient", "auto").append("path").attr("d", "M0,1L10,5L0,9z");
}

/** @type {function(object, Layout, Figure[], View): ?{x: number, width: number}} */
function spanThatMatters(result, layout, figures, view) {
  const followed = figures.find(figure => figure.id === view.followed);
  if (followed) return hasArrived(followed, view) ? followed.to : followed.from;
  if (result.line) {
    const newest = figures[figures.length - 1];
    return newest && newest.from;
  }
  const arrived = figures.filter(figure => figure.fate !== "older" && hasArrived(figure, view));
  const collected = layout.regions.find(({ before }) =>
    before && before.objects && !isLeftOut(result, before.generation));
  const left = view.stage >= STAGE.outcome && arrived.length ? d3.min(arrived, figure => figure.to.x)
    : collected && collected.left + SCROLL_MARGIN;
  return left && { x: left, width: layout.width - left };
}

/** @type {function(Element, {x: number, width: number}): void} if it is too wide, its start shows */
function bringIntoView(strip, { x, width }) {
  const showsEnd = x + width + SCROLL_MARGIN - strip.clientWidth;
  strip.scrollLeft = Math.min(x - SCROLL_MARGIN, Math.max(strip.scrollLeft, showsEnd));
}

/**
 * Replaces what the strip and the key hold.
 * @param {d3.Selection} strip
 * @param {d3.Selection} key
 * @param {object} result
 * @param {function(number): void} follow
 * @returns {function(View): void}
 */
export function drawHeap(strip, key, result, follow) {
  const { clientWidth, scrollLeft } = strip.node();
  const layout = layOutHeap(result, clientWidth), figures = figuresOf(result, layout);
  const isCrowded = !result.complete || figures.length + (result.plugs || []).length > MOST_ANIMATED;
  const height = result.line ? ROW.upperAlone : ROW.whole;
  const svg = strip.text("").append("svg").attr("id", "heap").attr("role", "img")
    .classed("summary", !result.complete).classed("crowded", isCrowded)
    .attr("aria-label", result.line ? "the heap" : "the heap before the collection, and after it")
    .attr("viewBox", [0, 0, layout.width, height]).attr("width", layout.width).attr("height", height);
  const parts = [addGround(svg, result, layout), addObjects(svg, figures, follow),
    ...addArrows(svg, result, figures), addHeapKey(key, result, figures)];
  let shown = null;
  return view => {
    const duration = isCrowded ? 0 : view.duration;
    svg.style("--change", `${duration / 2}ms`);
    parts.forEach(part => part({ ...view, duration }));
    const span = spanThatMatters(result, layout, figures, view);
    if (shown === null) strip.property("scrollLeft", scrollLeft);
    if (span && span.x !== shown) bringIntoView(strip.node(), span);
    shown = span ? span.x : undefined;
  };
}
