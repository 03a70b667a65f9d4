// The life of the followed object, from its birth to its death or the end of the run.
import { asAddress, asBytes, isKnown } from "../../output/page/format.js";

/** @type {function(object, Map<number, object>): string} */
function describeFate({ fate, reached }, objects) {
  const holder = reached && objects.has(reached.from) ? objects.get(reached.from).label : "an object";
  const because = reached && {
    root: "a root holds it",
    card: `${holder} holds it from a dirty card`,
    reference: `${holder} holds it`,
    dependent: `a dependent handle ties it to ${holder}`,
    floating: "it was marked before it died",
    finalizer: "its finalizer has yet to run",
  }[reached.by];
  return {
    moved: "It moves in this collection",
    stayed: "It survives this collection in place",
    survived: "It is still there after this collection",
    pinned: "It is pinned in this collection",
    died: "This collection does not reach it",
    older: "Its generation is not being collected",
    present: "It is in the heap now",
    unborn: "It has yet to be allocated",
    gone: "It has already been freed",
    unlisted: "It is not among the objects that are drawn here",
  }[fate] + (because ? `, and lives because ${because}.` : ".");
}

/** @type {function(object): {place: object, when: string, what: string}[]} */
function eventsInLife({ life, birth, born_after: born, died_in: died }) {
  const events = life.map(({ collection, generation, address }, index) => {
    const where = `${generation} at ${asAddress(address)}`;
    if (index === 0) {
      const when = birth ? `line ${birth.number}` : born ? `after collection ${born}` : "at the start";
      return { place: { lines: birth && birth.run }, when, what: `born in ${where}` };
    }
    const verb = address === life[index - 1].address ? "promoted in place to" : "moved to";
    return { place: { collection }, when: `collection ${collection}`, what: `${verb} ${where}` };
  });
  return [...events, isKnown(died)
    ? { place: { collection: died }, when: `collection ${died}`, what: "freed" }
    : { place: { collection: Infinity }, when: "at the end", what: "still alive" }];
}

/**
 * @param {d3.Selection} panel
 * @param {?object} object
 * @param {Scene} scene
 * @param {function(object): void} [visit] goes to the place of an event
 * @returns {void}
 */
export function showLife(panel, object, { result, objects, mayShow }, visit) {
  panel.property("hidden", !object).text("");
  if (!object) return;
  const heading = panel.append("p");
  heading.append("b").text(object.label);
  heading.append("span")
    .text(` (${object.type}, ${asBytes(object.size)}). ${describeFate(object, objects)}`);
  const items = panel.append("ol").selectAll("li")
    .data((object.life ? eventsInLife(object) : []).filter(event => mayShow(event.place))).join("li")
    .classed("now", ({ place }) =>
      result.line ? place.lines === result.line.run : place.collection === result.collection.index);
  items.append("small").each(({ place, when }, index, nodes) => {
    const small = d3.select(nodes[index]);
    (visit ? small.append("button").on("click", () => visit(place)) : small).text(when);
  });
  items.append("span").text(event => event.what);
}
