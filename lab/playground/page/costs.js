// What the whole run costs, beside what it cost before the last change.
import { asBytes, withCommas } from "../../output/page/format.js";

/** @type {function(object): Array<[string, number, function(number): string]>} */
function costsOf({ costs, strategies }) {
  return [
    ["allocated", costs.bytes, asBytes],
    ["collections", costs.collections, withCommas],
    ["of them full", costs.full_collections, withCommas],
    ["traced", costs.survived_bytes, asBytes],
    ["moved", costs.moved_bytes, asBytes],
    ["peak heap", costs.peak_heap_bytes, asBytes],
    ...strategies.length ? [
      ["profiler's memory", d3.sum(strategies, each => each.peak_bytes), asBytes],
      ["profiler's work", d3.sum(strategies, each => each.work), withCommas],
    ] : [],
  ];
}

const VERDICTS = {
  exact: "The referee checked all that it said, and found it exact.",
  estimate: "It gives estimates, and the referee found nothing wrong in them.",
  wrong: "The referee found it wrong.",
};

/**
 * @param {d3.Selection} parent
 * @param {?object} outline null while the costs could give away an answer
 * @param {?object} earlier the outline before the last change
 * @returns {void}
 */
export function showCosts(parent, outline, earlier) {
  parent.text("").append("h2").text(outline && outline.stopped ? "Costs, until the run stopped" : "Costs");
  if (!outline) {
    parent.append("p").attr("class", "hint").text("They are shown once you have made every prediction.");
    return;
  }
  const before = new Map(earlier ? costsOf(earlier) : []);
  const items = parent.append("dl").attr("class", "headlines").selectAll("div")
    .data(costsOf(outline)).join("div");
  items.append("dt").text(([title]) => title);
  items.append("dd").text(([, value, format]) => format(value));
  items.filter(([title, value]) => before.has(title) && before.get(title) !== value)
    .append("dd").attr("class", "was")
    .text(([title, value, format]) =>
      `${value > before.get(title) ? "▲" : "▼"} was ${format(before.get(title))}`);
  parent.append("p").attr("class", "hint").text("Traced is the survivors' bytes, added up over the " +
    "collections. The two that end every run are left out. " +
    outline.strategies.filter(each => VERDICTS[each.verdict])
      .map(each => `${each.name}: ${VERDICTS[each.verdict]}`).join(" "));
}
