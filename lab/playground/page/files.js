// Work leaves the page and comes back as a file or a link. What comes back is only ever text: it goes
// into the editor, and is run in the scenario's sandbox.
import { counted } from "../../output/page/format.js";
import { NO_CHOICES } from "./choices.js";
import { pack, unpack } from "./packing.js";

export const MOST_SCENARIO_BYTES = 200000;
const TOO_LONG = `it is longer than ${MOST_SCENARIO_BYTES / 1000} kB`;
// The menus' choices follow the scenario as a comment, so the file is still one that heaplab runs.
const CHOICES_COMMENT = /\n-- playground: (\S*)\s*$/;

/** @type {function(string, string): void} */
function download(name, text) {
  const address = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  d3.create("a").attr("href", address).attr("download", name).node().click();
}

/** @type {function(object): URLSearchParams} */
const asParameters = choices => new URLSearchParams(Object.entries(choices).filter(([, choice]) => choice));

/** @type {function(URLSearchParams): object} */
const choicesIn = parameters =>
  Object.fromEntries(Object.keys(NO_CHOICES).map(key => [key, parameters.get(key) || ""]));

/** @type {function(Scenario): void} */
export function saveScenario({ name, text, choices }) {
  const chosen = String(asParameters(choices));
  download(`${name}.lua`, chosen ? `${text}\n-- playground: ${chosen}\n` : text);
}

/** @type {function(Blob): Promise<string>} with the line endings that the editor has */
async function textIn(blob) {
  const bytes = await blob.arrayBuffer();
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    if (!text.includes("\0")) return text.replace(/\r\n?/g, "\n");
  } catch (notText) {
    // Both ways of not being text get the message below.
  }
  throw new Error("it is not UTF-8 text");
}

/** @type {function(File): Promise<{name: string, text: string, choices: object}>} */
export async function readScenario(file) {
  if (file.size > MOST_SCENARIO_BYTES) throw new Error(TOO_LONG);
  const text = await textIn(file), [, chosen] = CHOICES_COMMENT.exec(text) || [];
  return {
    name: file.name.replace(/\.\w+$/, ""),
    text: text.replace(CHOICES_COMMENT, ""),
    choices: choicesIn(new URLSearchParams(chosen)),
  };
}

/** @type {function(Scenario): Promise<string>} */
export async function linkTo({ name, text, choices }) {
  const parameters = asParameters({ name, ...choices, code: await pack(text) });
  return `${location.href.split("#")[0]}#${parameters}`;
}

/** @type {function(string): Promise<{name: string, text: string, choices: object}>} */
export async function readLink(link) {
  const parameters = new URLSearchParams(link.slice(link.indexOf("#") + 1).trim());
  const blob = await unpack(parameters.get("code") || "", MOST_SCENARIO_BYTES).catch(failure => {
    throw new Error(failure instanceof RangeError ? TOO_LONG : "it is cut short or damaged");
  });
  const name = parameters.get("name") || "shared";
  return { name, text: await textIn(blob), choices: choicesIn(parameters) };
}

/** @type {function(Scenario, function(string): void): Promise<void>} */
export async function offerLink(scenario, openLink) {
  const dialog = d3.select("#sharing"), link = d3.select("#link").property("value", await linkTo(scenario));
  const pasted = d3.select("#pasted").property("value", "");
  const copy = d3.select("#copy").text("Copy").on("click", () => {
    link.node().select();
    copy.text(document.execCommand("copy") ? "Copied" : "Copy it by hand");
  });
  dialog.property("returnValue", "").on("close", () => {
    if (dialog.property("returnValue") === "open") openLink(pasted.property("value"));
  }).node().showModal();
  link.node().select();
}

/** @type {function(number|string[]): string} as `heaplab mark` reads it */
export const answerText = value => Array.isArray(value) ? value.join(", ") || "none" : String(value);

/** @type {function(object, function(): void): void} */
export function offerAnswers(work, forgotten) {
  const dialog = d3.select("#answering"), answers = work.answers();
  const student = d3.select("#student").property("value", work.recall("student") || "");
  d3.select("#answers-count").text(`You have made ${counted(answers.length, "prediction")} in the lessons. ` +
    "One file holds them all, for you to hand in.");
  d3.select("#forget").on("click", () => {
    if (!confirm("Forget every prediction that was made in this browser?")) return;
    work.forgetAnswers();
    dialog.node().close();
    forgotten();
  });
  dialog.property("returnValue", "").on("close", () => {
    if (dialog.property("returnValue") !== "save") return;
    const name = student.property("value").trim();
    work.remember("student", name);
    download("answers.txt",
      [`name: ${name}`, ...answers.map(({ key, value }) => `${key}: ${answerText(value)}`), ""].join("\n"));
  }).node().showModal();
}
