// The run on one bar: a slider over its lines, with a mark for each collection. It ends at the first
// open question, since even the length of a run can give an answer away.
import { withCommas } from "../../output/page/format.js";
import { collectionsBeside, linesEnded, runOfCollection } from "./places.js";

const MOST_MARKS = 200;

/**
 * @param {d3.Selection} parent
 * @param {function(object): void} visit
 * @returns {function(object, object, Horizon, string): void}
 *   takes the outline, the result on show, how much may be shown, and the line's text
 */
export function addTimeline(parent, visit) {
  const addButton = (id, text) => parent.append("button").attr("id", id).text(text);
  const earlier = addButton("earlier-collection", "‹ GC").attr("aria-label", "the previous collection");
  const track = parent.append("div").attr("class", "track");
  const marks = track.append("div").attr("class", "marks").attr("aria-hidden", true);
  const slider = track.append("input").attr("type", "range").attr("id", "position")
    .attr("aria-label", "lines run").on("input", () => visit({ lines: Number(slider.property("value")) }));
  const later = addButton("later-collection", "GC ›").attr("aria-label", "the next collection");
  const now = parent.append("p").attr("id", "now"), code = now.append("code"), count = now.append("span");

  return (outline, result, horizon, lineText) => {
    const total = horizon.lines, lines = Math.min(linesEnded(result, outline), total);
    const mayShow = collection => Boolean(collection) && horizon.allows({ collection: collection.index });
    const shown = outline.collections.filter(mayShow), beside = collectionsBeside(result, outline);
    const share = run => `${100 * Math.min(run / Math.max(total, 1), 1)}%`;
    const progress = `${withCommas(lines)} of ${withCommas(total)} lines ` +
      (horizon.isEnd ? "run" : "before the question");
    slider.attr("max", total).property("value", lines)
      .attr("aria-valuetext", progress);
    marks.selectAll("i").data(shown.filter((_, at) => at % Math.ceil(shown.length / MOST_MARKS) === 0))
      .join("i").style("left", each => share(runOfCollection(each, outline) - 0.5))
      .attr("class", each => `gen${each.generation}`)
      .classed("now", each => !result.line && each.index === result.collection.index)
      .attr("title", each => `collection ${each.index}: gen${each.generation}`)
      .on("click", each => visit({ collection: each.index }));
    for (const [button, collection] of [[earlier, beside.earlier], [later, beside.later]])
      button.attr("aria-disabled", !mayShow(collection))
        .on("click", () => mayShow(collection) && visit({ collection: collection.index }));
    code.text(lineText.trim());
    count.text(progress);
  };
}
