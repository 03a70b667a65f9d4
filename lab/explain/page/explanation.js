// The page of `explain`. The step and the followed object are kept in the address, so a link opens
// the page where its sender was.
import { addRemarks } from "../../output/page/parts.js";
import { addFigures } from "./figures.js";
import { addStepper } from "./stepper.js";

/** @type {function(d3.Selection, object): void} */
export function showExplanation(main, result) {
  addRemarks(main, "warning", result.warnings || []);
  const stepper = addStepper(main.append("div"), main.append("div"), {
    changed: (index, followed) =>
      history.replaceState(null, "", `#step=${index + 1}${followed ? `&follow=${followed}` : ""}`),
  });
  const showAddressed = () => {
    const asked = new URLSearchParams(location.hash.slice(1));
    stepper.open({ result, showsProfilers: true }, parseInt(asked.get("step"), 10) - 1 || 0);
    stepper.follow(Number(asked.get("follow")));
  };
  if (result.collection) addFigures(main, result, stepper.follow);
  d3.select(window).on("hashchange", showAddressed);
  showAddressed();
}
