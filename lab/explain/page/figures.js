// The tables under the stepper: all of the collection at once.
import { asAddress, asBytes, isKnown, withCommas } from "../../output/page/format.js";
import { addSection } from "../../output/page/parts.js";
import { addTable } from "../../output/page/table.js";

/** @type {function(string, string): Column} */
const bytesColumn = (title, value) => ({ title, value, format: asBytes });

/** @type {function(string): Column} */
const placeColumn = moment => ({
  title: moment,
  value: object => object[moment] && object[moment].address,
  format: (address, object) => `${object[moment].generation} ${asAddress(address)}`,
});

/** @type {function(object): string} */
function objectsHint({ complete, recording, collection }) {
  if (complete) return "Click one to follow it.";
  if (collection.objects_before === null) return "The recording has only samples.";
  const listed = recording ? "some" : "named objects and samples";
  return `Of ${withCommas(collection.objects_before)}, only ${listed} are listed.`;
}

/** @type {function(d3.Selection, object): void} */
function addRecordedFigures(main, { cannot_tell: gaps, graph, root_counts: roots }) {
  addSection(main, "What this recording cannot tell").append("ul").attr("id", "cannot-tell")
    .selectAll("li").data(gaps).join("li").text(String);
  if (graph)
    addTable(addSection(main, "Roots after the collection"), "roots", d3.entries(roots), [
      { title: "kind", value: "key" },
      { title: "roots", value: "value" },
    ]);
}

/** @type {function(d3.Selection, object, function(number): void): void} */
export function addFigures(main, result, follow) {
  const isRecorded = Boolean(result.recording);
  // A list with no rows gets no section.
  const addList = (title, hint, key, columns, pick) =>
    result[key].length && addTable(addSection(main, title, hint), key, result[key], columns, pick);
  if (isRecorded) addRecordedFigures(main, result);
  addList("Generations", null, "generations", [
    { title: "generation", value: "name" },
    { title: "collected", value: row => row.collected ? "yes" : "no" },
    bytesColumn("received", "received"),
    bytesColumn("budget", "budget"),
    { title: "objects before", value: "objects_before" },
    { title: "survived", value: row => row.collected ? row.survived_objects : null },
    { title: "objects after", value: "objects_after" },
    bytesColumn("bytes before", "bytes_before"),
    bytesColumn("bytes after", "bytes_after"),
    bytesColumn("of that, gaps", "gap_bytes_after"),
  ]);
  addList(isRecorded ? "Ranges" : "Plugs", "Each is a band in the picture.", "plugs", [
    { title: "generation", value: "generation" },
    { title: "from", value: "from", format: asAddress },
    { title: "to", value: "to", format: asAddress },
    bytesColumn("length", "length"),
    { title: "pinned", value: row => isRecorded ? null : row.pinned ? "yes" : "no" },
  ]);
  const typesHint = isKnown(result.collection.samples_before) && "Only samples are counted.";
  addList("Types in the collected generations", typesHint, "types", [
    { title: "type", value: "type" },
    { title: "objects", value: "objects" },
    bytesColumn("bytes", "bytes"),
    { title: "survived", value: "survived_objects" },
    bytesColumn("bytes survived", "survived_bytes"),
  ]);
  addList("Objects", objectsHint(result), "objects", [
    { title: "object", value: "label" },
    { title: "type", value: "type" },
    bytesColumn("size", "size"),
    { title: "fate", value: "fate" },
    placeColumn("before"),
    placeColumn("after"),
    { title: "freed by collection", value: "died_in" },
  ], object => {
    follow(object.id);
    window.scrollTo(0, 0);
  });
}
