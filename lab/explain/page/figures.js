// The tables under the stepper: all of the collection at once.
import { asAddress, asBytes, withCommas } from "../../output/page/format.js";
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

/** @type {function(d3.Selection, object, function(number): void): void} */
export function addFigures(main, result, follow) {
  addTable(addSection(main, "Generations"), "generations", result.generations, [
    { title: "generation", value: "name" },
    { title: "collected", value: row => row.collected ? "yes" : "no" },
    bytesColumn("received", "received"),
    bytesColumn("budget", "budget"),
    { title: "objects before", value: "objects_before" },
    { title: "survived", value: row => row.collected ? row.survived_objects : null },
    { title: "objects after", value: "objects_after" },
    bytesColumn("bytes after", "bytes_after"),
    bytesColumn("of that, gaps", "gap_bytes_after"),
  ]);
  if (result.plugs.length)
    addTable(addSection(main, "Plugs", "Each is a band in the picture."), "plugs", result.plugs, [
      { title: "generation", value: "generation" },
      { title: "from", value: "from", format: asAddress },
      { title: "to", value: "to", format: asAddress },
      bytesColumn("length", "length"),
      { title: "pinned", value: row => row.pinned ? "yes" : "no" },
    ]);
  addTable(addSection(main, "Types in the collected generations"), "types", result.types, [
    { title: "type", value: "type" },
    { title: "objects", value: "objects" },
    bytesColumn("bytes", "bytes"),
    { title: "survived", value: "survived_objects" },
    bytesColumn("bytes survived", "survived_bytes"),
  ]);
  const hint = result.complete ? "Click one to follow it."
    : `Of ${withCommas(result.collection.objects_before)}, only named objects and samples are listed.`;
  addTable(addSection(main, "Objects", hint), "objects", result.objects, [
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
