// `explain`: one collection, a step at a time. The step and the followed object are kept in the
// address, so a link opens the page where its sender was.
import { withCommas } from "../../output/page/format.js";
import { addArrows } from "./arrows.js";
import { addBeliefs } from "./beliefs.js";
import { addFigures } from "./figures.js";
import { addGround } from "./ground.js";
import { layOutHeap } from "./layout.js";
import { addLife } from "./life.js";
import { addObjects, figuresOf } from "./objects.js";
import { stepsOf } from "./steps.js";
import { ROW } from "./view.js";

const STEP_DURATION = 800;
const LOOKS = { marked: "reached", pinned: "pinned", dead: "garbage", older: "not collected" };

/** @type {function(d3.Selection, object[], function(number): void): function(View): void} */
function addControls(parent, steps, go) {
  const nav = parent.append("nav").attr("aria-label", "steps");
  const back = nav.append("button").attr("aria-label", "back").text("←");
  const tabs = nav.selectAll(".step").data(steps).join("button").attr("class", "step")
    .text((step, index) => `${index + 1} ${step.title}`).on("click", (_, index) => go(index));
  const forth = nav.append("button").attr("aria-label", "next").text("→");
  const caption = parent.append("p").attr("id", "caption").attr("aria-live", "polite");
  return ({ step }) => {
    tabs.attr("aria-current", (_, index) => index === step ? "step" : null);
    back.property("disabled", step === 0).on("click", () => go(step - 1));
    forth.property("disabled", step === steps.length - 1).on("click", () => go(step + 1));
    caption.text(steps[step].text);
  };
}

/** @type {function(d3.Selection, object, function(number): void): Array<function(View): void>} */
function addHeap(parent, result, follow) {
  const layout = layOutHeap(result), figures = figuresOf(result, layout);
  const svg = parent.append("div").attr("class", "scrolls").append("svg").attr("id", "heap")
    .classed("summary", !result.complete).attr("role", "img")
    .attr("aria-label", "the heap before the collection, and after it")
    .attr("viewBox", [0, 0, layout.width, ROW.whole]).style("min-width", `${0.7 * layout.width}px`);
  const key = parent.append("ul").attr("class", "key");
  for (const [look, name] of Object.entries(LOOKS)) {
    const item = key.append("li");
    item.append("svg").attr("viewBox", "0 0 18 18").attr("class", `object ${look}`)
      .append("rect").attr("class", "box").attr("x", 1).attr("y", 1).attr("width", 16).attr("height", 16);
    item.append("span").text(name);
  }
  key.append("li").attr("class", "keys").text((result.complete ? ""
    : "Blocks are regions, filled by what survives; dots are samples. ") +
    "← → step. Click an object to follow it.");
  return [addGround(svg, result, layout), addObjects(svg, figures, follow),
    ...addArrows(svg, result, figures)];
}

/** @type {function(d3.Selection, object[], object[]): function(View): void} */
function addCallbacks(parent, callbacks, steps) {
  const surfaces = parent.append("div").attr("id", "callbacks").selectAll("p")
    .data(["clr", "jvmti"]).join("p");
  surfaces.append("b").text(surface => surface.toUpperCase());
  const lists = surfaces.append("span");
  return ({ step }) => lists.selectAll("code")
    .data(surface => callbacks.filter(
      callback => callback.surface === surface && callback.phase === steps[step].phase))
    .join("code")
    .text(({ name, calls, text }) =>
      name + (calls > 1 ? ` ×${withCommas(calls)}` : "") + (text ? ` (${text})` : ""));
}

/** @type {function(number, number): ?number} the step that the key just pressed leads to */
function stepForKey(step, count) {
  const { key, altKey, ctrlKey, metaKey } = d3.event;
  if (altKey || ctrlKey || metaKey) return undefined;
  if (/^[1-9]$/.test(key)) return Number(key) - 1;
  return {
    ArrowRight: step + 1, PageDown: step + 1, ArrowLeft: step - 1, PageUp: step - 1,
    Home: 0, End: count - 1,
  }[key];
}

/** @type {function(d3.Selection, object): void} */
export function showExplanation(main, result) {
  const { collection } = result, steps = stepsOf(result), parts = [];
  const objects = new Map(result.objects.map(object => [object.id, object]));
  const view = { step: 0, followed: null, duration: 0 };
  const show = (step, followed, duration) => {
    view.step = Math.max(0, Math.min(step, steps.length - 1));
    view.followed = objects.has(followed) ? followed : null;
    view.duration = matchMedia("(prefers-reduced-motion)").matches ? 0 : duration;
    main.style("--change", `${view.duration / 2}ms`);
    parts.forEach(part => part(view));
    history.replaceState(null, "",
      `#step=${view.step + 1}${view.followed ? `&follow=${view.followed}` : ""}`);
  };
  const go = step => show(step, view.followed, STEP_DURATION);
  const follow = id => show(view.step, id === view.followed ? null : id, 0);
  const showAddressed = () => {
    const asked = new URLSearchParams(location.hash.slice(1));
    show(parseInt(asked.get("step"), 10) - 1 || 0, Number(asked.get("follow")), 0);
  };

  const top = main.append("div").attr("class", "stepper");
  top.append("h1").text(`Collection ${withCommas(collection.index)} of ` +
    `${withCommas(result.collections_total)}: gen${collection.generation}`);
  parts.push(addControls(top, steps, go), ...addHeap(main, result, follow),
    addLife(main, result, objects), addCallbacks(main, result.callbacks, steps));
  const panels = main.append("div").attr("id", "beliefs");
  parts.push(...result.strategies.map(strategy => addBeliefs(panels, strategy, objects, follow)));
  addFigures(main, result, follow);

  d3.select(window).on("hashchange", showAddressed).on("keydown", () => {
    const step = stepForKey(view.step, steps.length);
    if (d3.event.key === "Escape") follow(null);
    if (step === undefined) return;
    d3.event.preventDefault();
    go(step);
  });
  showAddressed();
}
