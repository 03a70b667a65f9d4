// The steps of a collection, and what is said at each.
import { asBytes, counted, withCommas } from "../../output/page/format.js";

export const STEP = { why: 0, roots: 1, mark: 2, plan: 3, relocate: 4, compact: 5, afterwards: 6 };

/** @type {function(object): string} */
function tellRoots({ root_counts: counts, cards_total: cards, generations }) {
  const roots = Object.entries(counts).map(([kind, count]) => counted(count, `${kind} root`));
  const start = roots.length ? `The search starts from ${roots.join(", ")}.` : "There are no roots.";
  if (!generations.some(each => !each.collected && each.objects_before)) return start;
  return `${start} Older objects are not searched, except where the write barrier left a mark: ` +
    `${counted(cards, "dirty card")}.`;
}

/** @type {function(object): string} */
function tellMarking({ generations, collection }) {
  const total = key => d3.sum(generations, each => each.collected ? each[key] : 0);
  const kept = collection.finalizable_objects;
  return `Following references reaches ${withCommas(total("survived_objects"))} of the ` +
    `${counted(total("objects_before"), "object")} being collected. Whatever is not reached is ` +
    `garbage.${kept ? ` Finalizers have yet to run for ${counted(kept, "object")}.` : ""}`;
}

/** @type {function(object): string} */
function tellPlan({ collection, plugs, plugs_total: total }) {
  const { pinned_objects: pins, moved_bytes: moved } = collection;
  if (total === 0) return "Nothing survives in the collected generations, so there is nothing to plan.";
  return `Neighbouring survivors form a plug, which profilers are told of as one range: ` +
    `${counted(total, "plug")} here. ` +
    (moved ? "Each is given its new address"
      : collection.compacts ? "None of them will move" : "This is a sweep, so each stays put") +
    (moved && pins ? `, but ${counted(pins, "pinned object")} must stay.` : ".") +
    (total > plugs.length ? ` The first ${withCommas(plugs.length)} are drawn.` : "");
}

/** @type {function(object): string} */
function tellRelocation({ collection, complete, relocations_total: total }) {
  if (!collection.moved_bytes) return "Nothing will move, so no reference has to change.";
  return "Before anything moves, each reference into a moving plug is rewritten to point at the " +
    `new place${complete ? `: ${counted(total, "reference")}, roots included` : ""}.`;
}

/** @type {function(object): string} */
function tellCompaction({ collection, generations }) {
  const freed = counted(collection.objects_before - collection.objects_after, "object");
  const gaps = d3.sum(generations, each => each.gap_bytes_after);
  return (collection.moved_bytes
    ? `The plugs slide into place: ${asBytes(collection.moved_bytes)} moved`
    : "The garbage becomes free space where it lay: nothing moved") +
    `, ${freed} freed${gaps ? `, ${asBytes(gaps)} left in gaps` : ""}.`;
}

/** @type {function(object): string} */
function tellAfterwards({ strategies }) {
  const offers = strategies.filter(each => each.next_sample).map(({ name, next_sample: sample }) =>
    `${name} ${sample.kept ? "takes" : "turns down"} ${sample.label || sample.type}`);
  return "The program runs again. " + (offers.length
    ? `At the next sample, ${offers.join(", and ")}.` : "No sample comes before the next collection.");
}

/**
 * If the run stopped, the last step says why. Nothing comes after a collection that it stopped in.
 * @param {object} result
 * @returns {{title: string, text: string, phase: ?string}[]} `phase` is that of its callbacks
 */
export function stepsOf(result) {
  const { collection, strategies, stopped } = result;
  const steps = [
    { title: "Why", phase: "start", text: collection.why },
    { title: "Roots", text: tellRoots(result) },
    { title: "Mark", text: tellMarking(result) },
    { title: "Plan", phase: "plan", text: tellPlan(result) },
    { title: "Relocate", text: tellRelocation(result) },
    { title: collection.compacts ? "Compact" : "Sweep", phase: "finish", text: tellCompaction(result) },
    { title: "Afterwards", phase: "after", text: tellAfterwards(result) },
  ];
  if (strategies.some(strategy => !strategy.after)) steps.pop();
  if (stopped) steps[steps.length - 1].text += ` The run stopped: ${stopped}.`;
  return steps;
}
