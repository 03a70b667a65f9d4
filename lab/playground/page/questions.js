// A lesson's questions. Each is asked when the stepper reaches it, and nothing past it is shown until
// it has a prediction. A prediction is final, and the run's answer is told only once it is reached.
import { answerText } from "./files.js";
import { addParagraphs, addProse } from "./prose.js";

/** @type {function(object, number|string[]): boolean} */
function isRight({ kind, answer, within }, predicted) {
  if (kind === "number") return Math.abs(predicted - answer) <= within * Math.abs(answer);
  return Array.isArray(predicted) && answerText([...predicted].sort()) === answerText([...answer].sort());
}

/** @type {function(d3.Selection, object, string, function(number|string[]): void): void} */
function addPredictionForm(card, question, remark, predict) {
  const { kind, choices, within } = question, form = card.append("form");
  const fields = form.append("fieldset");
  addProse(fields.append("legend"), question.text);
  if (kind === "number") {
    fields.append("input").attr("type", "number").attr("step", "any").attr("required", true)
      .attr("aria-label", "your prediction");
  } else {
    const labels = fields.selectAll("label").data(choices).join("label");
    labels.append("input").attr("type", kind === "one" ? "radio" : "checkbox").attr("name", "choice")
      .attr("required", kind === "one" || null);
    labels.append("span").text(String);
  }
  form.append("button").attr("class", "main").text("Lock in my prediction");
  form.append("span").attr("class", "hint")
    .text((kind === "several" ? "Choose all that apply, or none. " : "") +
    (within ? `Within ${d3.format(".3~%")(within)} counts as right. ` : "") + remark);
  form.on("submit", () => {
    d3.event.preventDefault();
    const inputs = fields.selectAll("input").nodes();
    predict(kind === "number" ? inputs[0].valueAsNumber : choices.filter((_, at) => inputs[at].checked));
  });
}

/** @type {function(d3.Selection, object, number|string[], boolean, function(object): void): void} */
function addPrediction(card, question, predicted, isReached, visit) {
  const right = isRight(question, predicted);
  addProse(card.append("p").attr("class", "asked"), question.text);
  const outcome = card.append("p").attr("class", "outcome");
  if (isReached) {
    card.classed(right ? "right" : "wrong", true);
    outcome.append("b").text(right ? "✓ Right. " : "✗ Not so. ");
  }
  outcome.append("span").text(`You predicted ${answerText(predicted)}. ` +
    (isReached ? `The run gave ${answerText(question.answer)}.` : "Step on with → to see what happens. "));
  if (!isReached)
    outcome.append("button").text("Skip to the answer")
      .on("click", () => visit({ lines: question.answered_run }));
}

/**
 * @param {d3.Selection} parent
 * @param {{predict: function(object, *): void, visit: function(object): void}} host
 * @returns {function(object[], number, {remark: string, discussion: string}): void}
 *   takes the questions, each with its `prediction` or null, and how many lines have run
 */
export function addQuestions(parent, { predict, visit }) {
  let drawn = "";
  return (questions, lines, { remark, discussion }) => {
    const next = questions.find(question => !question.prediction);
    const shown = questions.map((question, index) => ({
      question, index, isAsked: question.asked_run <= lines, isReached: question.answered_run <= lines,
    })).filter(({ question, isAsked }) => question.prediction ? isAsked : question === next);
    const isOver = questions.every(question => question.prediction && question.answered_run <= lines);
    // Drawing the same cards again would lose what is being typed in one.
    const wanted = JSON.stringify([shown, remark, isOver && discussion]);
    if (wanted === drawn) return;
    drawn = wanted;
    const hadFocus = parent.node().contains(document.activeElement);
    parent.text("");
    for (const { question, index, isAsked, isReached } of shown) {
      const card = parent.append("article").attr("data-question", question.id);
      card.append("h2").text(`Question ${index + 1} of ${questions.length}`);
      if (question.prediction) addPrediction(card, question, question.prediction.value, isReached, visit);
      else if (isAsked)
        addPredictionForm(card.classed("open", true), question, remark, each => predict(question, each));
      else card.append("button").text("Go to it").on("click", () => visit({ lines: question.asked_run }));
    }
    if (isOver && questions.length && discussion) {
      const card = parent.append("article").attr("id", "discussion");
      card.append("h2").text("Why");
      addParagraphs(card, discussion);
    }
    if (hadFocus) (parent.select("input").node() || d3.select("[aria-label=next]").node()).focus();
  };
}
