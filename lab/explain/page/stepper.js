// The stepper, which `explain` and the playground share. It shows one result at a time: a collection
// with its steps, or the heap after a line. Whoever added it decides what lies beyond either end.
import { isKnown, withCommas } from "../../output/page/format.js";
import { addBeliefs } from "./beliefs.js";
import { addCallbacks } from "./callbacks.js";
import { addHeapPatterns, drawHeap } from "./heap.js";
import { showLife } from "./life.js";
import { STAGE } from "./view.js";

const STEP_DURATION = 800;

/**
 * @typedef {object} Scene a result, and how much of it to show
 * @property {object} result
 * @property {boolean} showsProfilers
 * @property {boolean} [hasEarlier] whether stepping back from the first step leads anywhere
 * @property {boolean} [hasLater]
 * @property {function(object): boolean} [mayShow] whether an event in a life may be told yet
 */

/**
 * @typedef {object} StepperHost
 * @property {function(number, ?number): void} changed is given the step's index and the followed id
 * @property {function(number): void} [leave] is given -1 or 1 for a step, or an infinity for an end
 * @property {function(object): void} [visit] goes to the place of an event in a life
 */

/** @type {function(object): string} */
const headingOf = ({ collection, collections_total: total, steps }) => !collection ? steps[0].title
  : `Collection ${withCommas(collection.index)}${total ? ` of ${withCommas(total)}` : ""}` +
    (isKnown(collection.generation) ? `: gen${collection.generation}` : "");

/** @type {function(object, ?object): boolean} whether it adds only what profilers are told */
const isForProfilers = (step, previous) => step.shows === "afterwards" ||
  Boolean(step.callbacks && previous) && step.shows === previous.shows && step.up_to === previous.up_to;

/**
 * A button that leads nowhere is not `disabled`, since it would then lose the focus.
 * @type {function(d3.Selection, function(number): void): function(Scene, number): void}
 */
function addControls(parent, go) {
  const top = parent.append("div").attr("class", "steps"), moves = top.append("div").attr("class", "moves");
  const [back, forth] = [["back", "←"], ["next", "→"]].map(([name, arrow]) =>
    moves.append("button").attr("aria-label", name).text(arrow));
  const heading = top.append("h1"), tabs = top.append("nav").attr("aria-label", "steps");
  const caption = top.append("p").attr("id", "caption").attr("aria-live", "polite");
  return ({ result, steps, hasEarlier, hasLater }, index) => {
    const isLast = index === steps.length - 1;
    heading.text(headingOf(result));
    tabs.selectAll("button").data(result.line ? [] : steps).join("button")
      .text((step, at) => `${at + 1} ${step.title}`).on("click", (_, at) => go(at))
      .attr("aria-current", (_, at) => at === index ? "step" : null);
    back.attr("aria-disabled", index === 0 && !hasEarlier).on("click", () => go(index - 1));
    forth.attr("aria-disabled", isLast && !hasLater).on("click", () => go(index + 1));
    caption.text(steps[index].text +
      (isLast && !hasLater && result.stopped && !result.line ? ` The run stopped: ${result.stopped}.` : ""));
  };
}

/** @type {function(d3.Selection, function(?number): void): function(object[], ?object): void} */
function addFollowMenu(parent, follow) {
  const menu = parent.append("label").text("Follow").append("select").attr("id", "follow")
    .on("change", () => follow(Number(menu.property("value")) || null));
  return (objects, followed) => {
    const isListed = !followed || objects.some(object => object.id === followed.id);
    menu.selectAll("option").data([{ id: 0, label: "no object" }, ...objects, ...isListed ? [] : [followed]])
      .join("option").attr("value", object => object.id).text(object => object.label);
    menu.property("value", followed ? followed.id : 0);
  };
}

/** @type {function(KeyboardEvent, Element, number, number): ?number} the step that a key leads to */
function stepForKey({ key, target }, strip, index, count) {
  const scrolls = target === strip && strip.scrollWidth > strip.clientWidth;
  if (/^[1-9]$/.test(key)) return Math.min(Number(key), count) - 1;
  return {
    PageDown: index + 1, PageUp: index - 1, Home: -Infinity, End: Infinity,
    ...scrolls ? {} : { ArrowRight: index + 1, ArrowLeft: index - 1 },
  }[key];
}

/**
 * @param {d3.Selection} parent takes the controls, the heap and the followed object's life
 * @param {d3.Selection} profilers takes the callbacks and the strategies' beliefs
 * @param {StepperHost} host
 * @returns {{open: function(Scene, number): void, follow: function(?number): void}}
 *   `open` takes the index of the step to show
 */
export function addStepper(parent, profilers, host) {
  let scene = null, parts = [], index = 0, followed = null, drawnWidth = 0;
  const root = parent.append("div").attr("class", "stepper").attr("tabindex", -1);
  const showControls = addControls(root, go);
  const strip = root.append("div").attr("id", "strip").attr("class", "scrolls").attr("tabindex", 0)
    .attr("role", "group").attr("aria-label", "the heap").attr("aria-describedby", "heap-keys");
  const under = root.append("div").attr("class", "under-heap"), key = under.append("ul").attr("class", "key");
  const showMenu = addFollowMenu(under, follow), life = root.append("aside").attr("id", "life");
  under.append("p").attr("id", "heap-keys").attr("class", "keys")
    .text("← → step. Click an object to follow it, or Tab to the heap, where ↑ ↓ follow and ← → scroll.");
  addHeapPatterns(root);

  /** @type {function(number): void} */
  function show(duration) {
    const step = scene.steps[index], hadFocus = root.node().contains(document.activeElement);
    const view = {
      step, stage: STAGE[step.shows], followed: followed && followed.id,
      duration: matchMedia("(prefers-reduced-motion)").matches ? 0 : duration,
    };
    followed = followed && (scene.objects.get(followed.id) || { ...followed, fate: "unlisted" });
    showControls(scene, index);
    parts.forEach(part => part(view));
    showMenu(scene.drawn, followed);
    showLife(life, followed, scene, host.visit);
    if (hadFocus && !root.node().contains(document.activeElement))
      root.select("[aria-label=next]").node().focus({ preventScroll: true });
    host.changed(index, view.followed);
  }

  /** @type {function(): void} */
  function draw() {
    const { result, showsProfilers } = scene;
    const toggle = id => follow(followed && followed.id === id ? null : id);
    drawnWidth = strip.property("clientWidth");
    // A recording from JVMTI has no addresses, so there is no heap to draw.
    const hasNoPlaces = Boolean(result.recording) && result.regions.before.length === 0;
    root.classed("placeless", hasNoPlaces);
    parts = hasNoPlaces ? [] : [drawHeap(strip, key, result, toggle)];
    profilers.text("");
    if (showsProfilers && result.callbacks) parts.push(addCallbacks(profilers, result.callbacks));
    const panels = profilers.append("div").attr("id", "beliefs");
    if (showsProfilers)
      parts.push(...result.strategies.map(each => addBeliefs(panels, each, scene, toggle)));
    show(0);
  }

  /** @type {function(number): void} */
  function go(wanted) {
    const last = scene.steps.length - 1;
    if (wanted < 0 && scene.hasEarlier || wanted > last && scene.hasLater) {
      host.leave(wanted < 0 ? wanted : wanted - last);
    } else {
      index = Math.max(0, Math.min(wanted, last));
      show(STEP_DURATION);
    }
  }

  /** @type {function(?number): void} */
  function follow(id) {
    followed = scene && scene.objects.get(id) || null;
    if (scene) show(0);
  }

  /** @type {function(number): void} in the order in which they are drawn */
  function followNeighbour(direction) {
    const ids = strip.selectAll(".object").data().sort((a, b) => a.from.x - b.from.x).map(each => each.id);
    const at = followed ? ids.indexOf(followed.id) : -1;
    follow(ids[at < 0 ? 0 : (at + direction + ids.length) % ids.length]);
  }

  /** @type {function(Scene, number): void} */
  function open(given, start) {
    const { objects, steps } = given.result;
    scene = {
      mayShow: () => true, ...given,
      objects: new Map(objects.map(object => [object.id, object])),
      drawn: objects.filter(object => object.before),
      steps: steps.filter((step, at) => given.showsProfilers || !isForProfilers(step, steps[at - 1])),
    };
    index = Math.max(0, Math.min(start, scene.steps.length - 1));
    draw();
  }

  // A click on the heap leaves the arrow keys stepping, as they would not if the strip had the focus.
  strip.on("mousedown", () => {
    if (d3.event.target === strip.node()) return;
    d3.event.preventDefault();
    root.node().focus({ preventScroll: true });
  });
  d3.select(window).on("resize.stepper", () => {
    if (scene && strip.property("clientWidth") !== drawnWidth) draw();
  }).on("keydown.stepper", () => {
    const { event } = d3;
    const direction = event.target === strip.node() && { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!scene || event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented) return;
    if (event.target.closest("input, textarea, select, dialog, [contenteditable], [inert]")) return;
    const step = stepForKey(event, strip.node(), index, scene.steps.length);
    if (event.key === "Escape") follow(null);
    if (direction) followNeighbour(direction);
    if (step !== undefined) go(step);
    if (direction || step !== undefined) event.preventDefault();
  });
  return { open, follow };
}
