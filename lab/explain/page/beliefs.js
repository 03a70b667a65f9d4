// What each strategy believes at each step. Every figure is the strategy's own, so a wrong belief is
// shown as it is.
import { asBytes, asShortAddress, counted, isKnown, withCommas } from "../../output/page/format.js";
import { STAGE } from "./view.js";

const KIND_TITLES = { tag: "header tags", table: "table", samples: "samples" };

/** @type {function(object, number): object} */
const stateAt = ({ before, after, next }, stage) =>
  stage >= STAGE.afterwards && next || stage >= STAGE.outcome && after || before;

/** @type {function(object): number} the bytes that a sample stands for */
const bytesBehind = entry => entry.span || entry.weight * entry.size;

/**
 * Every entry that the strategy has had so far, so that rows keep their places.
 * @param {object} strategy
 * @param {number} stage
 * @returns {{first: object, now: ?object}[]} `now` is undefined once it has been dropped
 */
function entriesAt(strategy, stage) {
  const state = stateAt(strategy, stage), now = new Map(state.entries.map(each => [each.id, each]));
  const first = new Map([...state.entries, ...strategy.before.entries].map(each => [each.id, each]));
  return [...first.values()].map(entry => ({ first: entry, now: now.get(entry.id) }))
    .sort((a, b) => a.first.id - b.first.id);
}

/** @type {function(object, object, ?object, boolean): string} `truth` is its object's place, if any */
function describePlace({ first, now }, { kind }, truth, isListed) {
  if (!now) return (kind === "tag" ? "gone" : "dropped") + (truth ? " ✗ wrong" : "");
  if (!isKnown(now.address) && (isKnown(now.object) || !isListed)) return "tracked";
  if (!isKnown(now.address)) return truth ? "lost ✗ wrong" : "dead, not yet told";
  const moved = isKnown(first.address) && now.address !== first.address;
  if (truth && truth.address !== now.address) return `${asShortAddress(now.address)} ✗ wrong`;
  if (kind === "tag") return moved ? "carried along" : "in its header";
  return (moved ? `${asShortAddress(first.address)} → ` : "") + asShortAddress(now.address);
}

/** @type {function(object): string} */
function describeSample({ first, now }) {
  if (!now) return "dropped";
  const change = bytesBehind(now) - bytesBehind(first);
  return (now.span ? `span ${asBytes(now.span)}` : `weight ${d3.format(",.3~r")(now.weight)}`) +
    (now.span && change > 0 ? ` (+${asBytes(change)})` : "") + (isKnown(now.was) ? ", dead" : "");
}

/** @type {function(object, Map<number, object>): ?object} undefined if the result does not list it */
const objectOf = (entry, objects) => objects.get(isKnown(entry.object) ? entry.object : entry.was);

/** @type {function(object, Map<number, object>): string} */
const entryLabel = (entry, objects) => (objectOf(entry, objects) || { label: entry.type }).label;

/**
 * @param {d3.Selection} parent
 * @param {object} strategy
 * @param {Scene} scene
 * @param {function(number): void} follow
 * @returns {function(View): void}
 */
export function addBeliefs(parent, strategy, { objects, result: { complete } }, follow) {
  const samples = strategy.kind === "samples";
  const panel = parent.append("article").attr("data-strategy", strategy.name);
  panel.append("h3").attr("title", strategy.summary).text(strategy.name)
    .append("small").text(`${KIND_TITLES[strategy.kind]}, ${strategy.surface.toUpperCase()}`);
  const list = panel.append("ol").attr("class", strategy.kind);
  const totals = panel.append("p").attr("class", "totals"), remark = panel.append("p");
  const states = [strategy.before, strategy.after, strategy.next].filter(Boolean);
  const entries = states.flatMap(state => state.entries), most = d3.max(entries, bytesBehind);
  const longest = text => d3.max(entries, entry => text(entry).length) || 0;
  list.style("--digits", `${longest(entry => String(entry.id)) + 0.5}ch`)
    .style("--letters", `${Math.min(longest(entry => entryLabel(entry, objects)) + 2, 13)}ch`);

  return ({ stage, followed }) => {
    const state = stateAt(strategy, stage);
    const truthOf = ({ first }) =>
      (objects.get(first.object) || {})[state === strategy.before ? "before" : "after"];
    const rows = list.selectAll("li").data(entriesAt(strategy, stage), row => row.first.id)
      .join(added => {
        const items = added.append("li");
        items.filter(row => objectOf(row.first, objects)).classed("picks", true)
          .on("click", row => follow(objectOf(row.first, objects).id));
        items.append("span").attr("class", "id").text(row => row.first.id);
        items.append("span").attr("class", "label").text(row => entryLabel(row.first, objects));
        items.append("span").attr("class", "belief");
        return items;
      })
      .classed("dropped", row => !row.now)
      .classed("changed", ({ first, now }) => now && (samples
        ? bytesBehind(now) !== bytesBehind(first) : now.address !== first.address))
      .classed("followed", row => (objectOf(row.first, objects) || {}).id === followed);
    rows.select(".belief")
      .text(row => samples ? describeSample(row)
        : describePlace(row, strategy, truthOf(row), complete || Boolean(objectOf(row.first, objects))))
      .style("background-size", ({ now }) => `${samples && now ? 100 * bytesBehind(now) / most : 0}% 3px`);
    totals.text(`Tracks ${counted(state.tracked, samples ? "sample" : "object")}, using ` +
      asBytes(state.memory_bytes) + (state.entries.length < state.tracked
      ? `; ${withCommas(state.entries.length)} listed.` : "."));
    remark.text(stage >= STAGE.outcome ? strategy.text : `${strategy.summary}.`);
  };
}
