// The key under the heap. It lists what the picture has at this step, drawn in the same styles.
import { lookOf } from "./objects.js";
import { STAGE } from "./view.js";

const LOOKS = {
  new: "new", white: "white: not found yet", grey: "grey: found", black: "black: scanned",
  marked: "reached", pinned: "pinned", dead: "garbage", older: "not collected",
};

/** @type {function(object, Figure[], View): Array<[string, string, string]>} group, shape and name */
function keyEntries(result, figures, view) {
  const { stage } = view, looks = new Set(figures.map(figure => lookOf(figure, view)));
  const areFatesKnown = stage >= STAGE.marks;
  const leavesOut = !result.line && result.generations.some(each => !each.collected && each.objects_before);
  const entries = result.complete
    ? Object.entries(LOOKS).map(([look, name]) => looks.has(look) && [`object ${look}`, "box", name])
    : [
      ["region", "whole", "a region"],
      (result.line || areFatesKnown && result.collection.objects_before !== null) &&
        ["region", "level", result.line ? "its objects' share" : "its survivors' share"],
      leavesOut && areFatesKnown && ["region older", "level", "not collected"],
      figures.length && ["object", "box", "a sample or a named object"],
      looks.has("dead") && ["object dead", "box", "one that is garbage"],
    ];
  const hasBands = stage >= STAGE.plan && result.plugs.length;
  return [...entries, hasBands && ["", "band", "where survivors go"]].filter(Boolean);
}

/** @type {function(d3.Selection, object, Figure[]): function(View): void} */
export function addHeapKey(list, result, figures) {
  list.classed("summary", !result.complete);
  return view => {
    const items = list.text("").selectAll("li").data(keyEntries(result, figures, view)).join("li");
    const isDot = ([, shape]) => shape === "box" && !result.complete;
    const side = entry => isDot(entry) ? 10 : 16;
    items.append("svg").attr("viewBox", "-9 -9 18 18").append("g").attr("class", ([group]) => group)
      .append("rect").attr("class", ([, shape]) => shape).attr("rx", entry => isDot(entry) ? 5 : 0)
      .attr("x", entry => -side(entry) / 2).attr("y", entry => -side(entry) / 2)
      .attr("width", side).attr("height", side);
    items.append("span").text(([, , name]) => name);
  };
}
