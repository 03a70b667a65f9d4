// The playground: a scenario in an editor, run again at each change by heaplab's own collector in
// WebAssembly. Text from a scenario, a file or a link reaches the document only as text.
import { startTheme } from "../../output/page/theme.js";
import { NO_CHOICES, addChoices } from "./choices.js";
import { addEditor } from "./editor.js";
import { startEngine } from "./engine.js";
import {
  MOST_SCENARIO_BYTES, offerAnswers, offerLink, readLink, readScenario, saveScenario,
} from "./files.js";
import { embeddedPart } from "./packing.js";
import { placeOfLine } from "./places.js";
import { addParagraphs, openingOf } from "./prose.js";
import { addRun } from "./run.js";
import { isAsGiven, openWork } from "./work.js";

const TYPING_PAUSE_MS = 150;

/** @type {function(string): void} */
const notify = text => d3.select("#notice").property("hidden", !text).text(text);

/** @type {function(object): object} where there is first something to think about */
function startingPlace({ questions, collections, lines_run: total }) {
  const first = collections.find(each => each.line);
  return { lines: questions.length ? questions[0].asked_run : first ? first.line.run - 1 : total };
}

/** @type {function(object, Scenario): void} */
function showScenarios(work, current) {
  const all = work.names().map(work.scenario);
  const groups = [
    ["Lessons", all.filter(each => each.isLesson)], ["Yours", all.filter(each => !each.isLesson)],
  ];
  const titleOf = ({ name, original }) => original ? openingOf({ name, ...original }).title : `${name}.lua`;
  const menu = d3.select("#documents");
  menu.selectAll("optgroup").data(groups).join("optgroup").attr("label", ([label]) => label)
    .selectAll("option").data(([, scenarios]) => scenarios).join("option").attr("value", each => each.name)
    .text(each => each.isLesson && /^\d/.test(each.name)
      ? `${each.name.split("-")[0]}. ${titleOf(each)}` : titleOf(each));
  menu.property("value", current.name);
  const opening = d3.select("#introduction").text("");
  opening.append("h1").text(titleOf(current));
  if (current.original) addParagraphs(opening, openingOf(current.original).introduction);
}

/** @type {function(Object<string, string>): void} */
function addNotices(notices) {
  const details = d3.select("footer").append("details");
  details.append("summary").text("The licences of what this page holds");
  for (const [name, text] of Object.entries(notices)) {
    details.append("h2").text(name);
    details.append("pre").text(text);
  }
}

/** @type {function(): Promise<void>} */
async function startPlayground() {
  const contents = JSON.parse(await (await embeddedPart("contents")).text()), ask = await startEngine();
  const strategies = await ask({ question: "strategies" });
  if (strategies.error) throw new Error(strategies.error);
  const work = openWork(contents, () =>
    notify("This browser will not keep your work over a reload, so save it as a file."));
  let scenario = null, typing = 0;

  const editor = addEditor({
    edited: text => {
      keep({ text });
      clearTimeout(typing);
      d3.select("main").attr("aria-busy", true);
      typing = setTimeout(rerun, TYPING_PAUSE_MS, outline => placeOfLine(outline, editor.cursorLine()));
    },
    goToLine: line => run.goToLine(line),
    refused: () => notify(`A scenario may have ${MOST_SCENARIO_BYTES / 1000} kB, so that was not put in.`),
  });
  const run = addRun(ask, work, editor), placeBefore = () => work.recall("place") || { lines: 0 };
  const showChoices = addChoices(d3.select("#choices"), strategies, choices => {
    keep({ choices });
    rerun(placeBefore);
  });

  /** @type {function(object): void} */
  function keep(changes) {
    work.save(Object.assign(scenario, changes));
    d3.select("#reset").property("hidden", isAsGiven(scenario))
      .text(scenario.original ? "Undo all my changes" : "Remove this scenario");
  }

  /** @type {function(function(object): object): void} */
  function rerun(choosePlace) {
    clearTimeout(typing);
    run.start(scenario, choosePlace);
  }

  /** @type {function(string, function(object): object=): void} */
  function open(name, choosePlace = startingPlace) {
    scenario = work.scenario(name);
    keep({ choices: showChoices(scenario.choices) });
    work.remember("current", name);
    showScenarios(work, scenario);
    editor.open(scenario.text, Boolean(scenario.original));
    rerun(choosePlace);
  }

  /** @type {function(): void} */
  function resume() {
    if (work.names().includes(work.recall("current"))) open(work.recall("current"), placeBefore);
    else open(work.names()[0]);
  }

  /** @type {function(string, Promise<object>): Promise<void>} */
  async function receive(what, reading) {
    d3.select("main").attr("aria-busy", true);
    try {
      const { name, text, choices } = await reading;
      notify("");
      open(work.add(name, text, choices));
    } catch (failure) {
      notify(`${what} was not opened: ${failure.message}.`);
      resume();
    }
  }

  /** @type {function(): Promise<void>} the address is cleared, or a reload would open it once more */
  function openAddressed() {
    const link = location.hash;
    history.replaceState(null, "", location.href.split("#")[0]);
    return receive("The link", readLink(link));
  }

  /** @type {function(): void} the editor can undo this, but nothing brings back what is removed */
  function reset() {
    if (scenario.original) {
      keep({ choices: showChoices(NO_CHOICES) });
      editor.replace(scenario.original.text);
      rerun(startingPlace);
    } else if (confirm(`Remove ${scenario.name}.lua from this browser?`)) {
      work.remove(scenario.name);
      resume();
    }
    d3.select("#documents").node().focus({ preventScroll: true });
  }

  const chooser = d3.select("#file").on("change", () => {
    const [file] = chooser.property("files");
    if (file) receive(file.name, readScenario(file)).then(() => chooser.property("value", ""));
  });
  d3.select("#documents").on("change", () => open(d3.event.target.value));
  d3.select("#reset").on("click", reset);
  d3.select("#open").on("click", () => chooser.node().click());
  d3.select("#save").on("click", () => saveScenario(scenario));
  d3.select("#share").on("click", () => offerLink(scenario, link => receive("The link", readLink(link))));
  d3.select("#answers").on("click", () => offerAnswers(work, () => rerun(startingPlace)));
  d3.select(window).on("hashchange", openAddressed);
  addNotices(contents.notices);
  if (location.hash) openAddressed();
  else resume();
}

startTheme(document.getElementById("theme"));
startPlayground().catch(failure => {
  notify(`The playground could not start: ${failure.message}. It needs a browser of 2024 or later.`);
  d3.select("main").attr("aria-busy", false);
});
