// One run of the scenario, and the place in it that is on show. The engine gives the run's outline
// once, and plays it again up to each place that is visited, so going back is as easy as going on.
import { addStepper } from "../../explain/page/stepper.js";
import { asRequest } from "./choices.js";
import { showCosts } from "./costs.js";
import { collectionsBeside, horizonOf, linesEnded, neighbourOf, placeOf, placeOfLine } from "./places.js";
import { addQuestions } from "./questions.js";
import { addTimeline } from "./timeline.js";
import { isAsGiven } from "./work.js";

const ONLY_PRACTICE = "The lesson or its menus have been changed, so this will not go in your answers.";

/** @type {function(object, object, Horizon): object} the step after a collection looks on to the next */
function withoutTheFuture(result, outline, limit) {
  const { later } = collectionsBeside(result, outline);
  const isLast = !later || !limit.allows({ collection: later.index });
  const steps = result.steps.filter(step => !isLast || step.shows !== "afterwards");
  return { ...result, steps, collections_total: null };
}

/**
 * @param {function(object): Promise<object>} ask the engine
 * @param {object} work
 * @param {object} editor
 * @returns {{start: function(Scenario, function(object): object): void, goToLine: function(number): void}}
 *   `start` is given a function that chooses the first place from the outline
 */
export function addRun(ask, work, editor) {
  let scenario = null, outline = null, earlier = null, result = null, followed = null, isBusy = false;
  const stepper = addStepper(d3.select("#stepper"), d3.select("#profilers"), {
    visit, leave,
    changed: (step, id) => {
      followed = id;
      work.remember("place", { ...placeOf(result), step });
    },
  });
  const showTimeline = addTimeline(d3.select("#timeline"), visit);
  const showQuestions = addQuestions(d3.select("#questions"), {
    visit,
    predict: (question, value) => {
      if (isBusy) return;
      work.predict(scenario, question.id, value);
      show(0);
    },
  });
  const questions = () =>
    outline.questions.map(each => ({ ...each, prediction: work.prediction(scenario, each.id) }));
  const horizon = () => horizonOf(outline, questions().find(question => !question.prediction));

  /** @type {function(boolean): void} */
  function setBusy(busy) {
    isBusy = busy;
    d3.select("main").attr("aria-busy", busy);
  }

  /** @type {function(string, number): Promise<object>} */
  function request(question, number) {
    const { name, text, choices } = scenario;
    setBusy(true);
    return ask({ file: `${name}.lua`, text, question, number, ...asRequest(choices) });
  }

  /** @type {function(?string): void} a message of the engine's starts with the file, and maybe a line */
  function showProblem(message) {
    const prefix = `${scenario.name}.lua:`, inFile = Boolean(message) && message.startsWith(prefix);
    const [, line, text] = /^(?:(\d+):)? ?(.*)/s.exec(inFile ? message.slice(prefix.length) : message || "");
    editor.showFailure(Number(line), text);
    d3.select("#problem").property("hidden", !message)
      .text(line ? `Line ${line}: ${text}` : text);
  }

  /** @type {function(string): void} what is on show is of an earlier run, so it cannot be used */
  function giveUp(message) {
    showProblem(message);
    editor.showRunning(0);
    d3.select("#playing").property("inert", true);
    d3.select("#printed").property("hidden", true);
    result = null;
    setBusy(false);
  }

  /** @type {function(number): void} */
  function show(step) {
    const limit = horizon(), lines = linesEnded(result, outline);
    const line = (result.line || result.collection.line || { number: 0 }).number;
    const printed = outline.printed.filter(each => each.run <= lines);
    const isCut = !outline.printed_all && printed.length === outline.printed.length;
    d3.select("#playing").property("inert", false);
    stepper.open({
      result: limit.isEnd ? result : withoutTheFuture(result, outline, limit),
      showsProfilers: outline.strategies.length > 0,
      hasEarlier: Boolean(neighbourOf(result, outline, -1)),
      hasLater: limit.allows(neighbourOf(result, outline, 1)),
      mayShow: limit.allows,
    }, step);
    editor.showRunning(line);
    showTimeline(outline, result, limit, line ? editor.textOfLine(line) : result.line ? "" : "(the end)");
    showQuestions(questions(), lines, {
      remark: scenario.isLesson && !isAsGiven(scenario) ? ONLY_PRACTICE : "",
      discussion: isAsGiven(scenario) && scenario.original.discussion,
    });
    showCosts(d3.select("#costs"), limit.isEnd ? outline : null, earlier);
    d3.select("#printed").property("hidden", printed.length === 0)
      .text(printed.map(each => each.text).join("") + (isCut ? "\n(the rest is cut off)" : ""));
  }

  /** @type {function(object, number=): Promise<void>} a place past the horizon goes to that */
  async function visit(wanted, step = 0) {
    if (!outline) return;
    const limit = horizon(), collection = Math.min(wanted.collection, outline.collections_total);
    const answer = await (collection >= 1 && limit.allows({ collection }) ? request("gc", collection)
      : request("lines", Math.min(wanted.lines >= 0 ? wanted.lines : Infinity, limit.lines)));
    if (answer.error) return giveUp(answer.error);
    result = answer;
    show(step);
    setBusy(false);
  }

  /** @type {function(number): void} */
  function leave(direction) {
    if (isBusy || !result) return;
    if (!Number.isFinite(direction)) visit({ lines: Math.max(direction, 0) });
    else visit(neighbourOf(result, outline, direction), direction < 0 ? Infinity : 0);
  }

  return {
    start(next, choosePlace) {
      const isSame = scenario && scenario.name === next.name;
      earlier = isSame ? outline && horizon().isEnd && outline || earlier : null;
      if (!isSame && followed) stepper.follow(null);
      scenario = { ...next };
      outline = null;
      request("outline", 0).then(answer => {
        if (answer.error) return giveUp(answer.error);
        outline = answer;
        showProblem(outline.stopped);
        const place = choosePlace(outline);
        visit(place, place.step);
      });
    },
    goToLine(line) {
      if (outline) visit(placeOfLine(outline, line));
    },
  };
}
