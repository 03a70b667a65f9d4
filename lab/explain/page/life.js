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
    finalizer: "its finalizer has yet to run",
  }[reached.by];
  return {
    moved: "It moves in this collection",
    stayed: "It survives this collection in place",
    pinned: "It is pinned in this collection",
    died: "This collection does not reach it",
    older: "Its generation is not being collected",
    unborn: "It is allocated after this collection",
    gone: "It died before this collection",
  }[fate] + (because ? `, and lives because ${because}.` : ".");
}

/** @type {function(object): {collection: ?number, when: string, what: string}[]} */
function eventsInLife({ life, born_after: born, died_in: died }) {
  const events = life.map(({ collection, generation, address }, index) => {
    const where = `${generation} at ${asAddress(address)}`;
    if (index === 0)
      return { when: born ? `after collection ${born}` : "at the start", what: `born in ${where}` };
    const verb = address === life[index - 1].address ? "promoted in place to" : "moved to";
    return { collection, when: `collection ${collection}`, what: `${verb} ${where}` };
  });
  return [...events, isKnown(died)
    ? { collection: died, when: `collection ${died}`, what: "freed" }
    : { when: "at the end", what: "still alive" }];
}

/** @type {function(d3.Selection, object, Map<number, object>): function(View): void} */
export function addLife(parent, result, objects) {
  const panel = parent.append("aside").attr("id", "life");
  return ({ followed }) => {
    const object = objects.get(followed);
    panel.property("hidden", !object).text("");
    if (!object) return;
    const heading = panel.append("p");
    heading.append("b").text(object.label);
    heading.append("span")
      .text(` (${object.type}, ${asBytes(object.size)}). ${describeFate(object, objects)}`);
    const items = panel.append("ol").selectAll("li").data(eventsInLife(object)).join("li")
      .classed("now", event => event.collection === result.collection.index);
    items.append("small").text(event => event.when);
    items.append("span").text(event => event.what);
  };
}
