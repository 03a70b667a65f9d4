// A page is drawn from its verb's JSON and nothing else. Text from a result reaches the document
// only through `text` and `attr`, never as markup.
import { showComparison } from "../../compare/page/compare.js";
import { showExplanation } from "../../explain/page/explanation.js";
import { showCollections } from "../../pauses/page/gcstats.js";
import { showLive } from "../../heap/page/live.js";
import { showSweep } from "../../compare/page/sweep.js";
import { addTable } from "../../output/page/table.js";
import { startTheme } from "../../output/page/theme.js";

const PAGES = {
  compare: showComparison,
  explain: showExplanation,
  gcstats: showCollections,
  live: showLive,
  sweep: showSweep,
};

/**
 * @param {string} packed deflated, then in base 64
 * @returns {Promise<string>}
 */
function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), letter => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).text();
}

/**
 * @param {string} verb
 * @param {string} json
 * @returns {void}
 */
function showPage(verb, json) {
  const result = JSON.parse(json);
  document.title = `heaplab ${verb} ${result.source}`;
  d3.select("#origin").text(`${verb} ${result.source}, seed ${result.seed}`);
  d3.select("#save").attr("download", `${verb}.json`)
    .attr("href", URL.createObjectURL(new Blob([json], { type: "application/json" })));
  PAGES[verb](d3.select("main"), result);

  const details = d3.select("footer").append("details");
  details.append("summary").text(`The settings of this run, by heaplab ${result.version}`);
  addTable(details, "settings", Object.entries(result.settings), [
    { title: "setting", value: entry => entry[0] },
    { title: "value", value: entry => entry[1], format: String },
  ]);
}

startTheme(document.getElementById("theme"));
const embedded = document.getElementById("result");
unpack(embedded.textContent)
  .then(json => showPage(embedded.dataset.verb, json))
  .finally(() => d3.select("main").attr("aria-busy", false));
