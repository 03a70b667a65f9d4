// What the two surfaces deliver in a step, with the addresses of the ranges among it.
import { asAddress, asBytes, withCommas } from "../../output/page/format.js";

const RANGES_SHOWN = 12;

/** @type {function(object[]): string[]} */
function describeRanges(callbacks) {
  const ranged = callbacks.filter(callback => callback.ranges.length);
  const ranges = ranged.flatMap(callback => callback.ranges).slice(0, RANGES_SHOWN);
  const more = d3.sum(ranged, callback => Math.max(callback.items, callback.ranges.length)) - ranges.length;
  const texts = ranges.map(({ from, to, length }) =>
    `${asBytes(length)} at ${asAddress(from)} ${to === from ? "stays" : `→ ${asAddress(to)}`}`);
  return more ? [...texts, `and ${withCommas(more)} more`] : texts;
}

/** @type {function(d3.Selection, object[]): function(View): void} */
export function addCallbacks(parent, all) {
  const panel = parent.append("div").attr("id", "callbacks");
  const surfaces = panel.selectAll("p").data(["clr", "jvmti"]).join("p");
  surfaces.append("b").text(surface => surface.toUpperCase());
  const lists = surfaces.append("span"), ranges = panel.append("p").attr("class", "ranges");
  return ({ step }) => {
    const callbacks = all.filter(callback => callback.phase === step.callbacks);
    lists.selectAll("code").data(surface => callbacks.filter(callback => callback.surface === surface))
      .join("code").text(({ name, calls, text }) =>
        name + (calls > 1 ? ` ×${withCommas(calls)}` : "") + (text ? ` (${text})` : ""));
    ranges.selectAll("samp").data(describeRanges(callbacks.filter(({ name }) => /References2$/.test(name))))
      .join("samp").text(String);
    panel.selectAll(".note").data(callbacks.filter(callback => callback.note)).join("p")
      .attr("class", "note").text(callback => callback.note);
  };
}
