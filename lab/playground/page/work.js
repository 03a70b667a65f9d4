// The student's work: changes to lessons, scenarios of their own, and predictions. Each item is
// stored by itself as it changes, so that two tabs do not undo each other. Nothing that is opened
// replaces anything: it becomes one more scenario.
import { NO_CHOICES } from "./choices.js";

const PREFIX = "heaplab.playground.";
export const SANDBOX = "scenario";

/**
 * @typedef {object} Scenario
 * @property {string} name
 * @property {string} text
 * @property {object} choices
 * @property {?{text: string, discussion: string}} original what the page came with, if anything
 * @property {boolean} isLesson
 */

/** @type {function(function(): void): {get: function, set: function, keys: function}} */
function openStore(warn) {
  const unsaved = new Map();
  const attempt = (action, otherwise) => {
    try {
      return action();
    } catch (refusal) {
      warn();
      return otherwise;
    }
  };
  const stored = () => Object.keys(localStorage).filter(key => key.startsWith(PREFIX));
  return {
    get: key => unsaved.has(key) ? unsaved.get(key)
      : attempt(() => JSON.parse(localStorage.getItem(PREFIX + key)), null),
    set: (key, value) => {
      unsaved.set(key, value);
      attempt(() => {
        if (value === null) localStorage.removeItem(PREFIX + key);
        else localStorage.setItem(PREFIX + key, JSON.stringify(value));
        unsaved.delete(key);
      });
    },
    keys: () => [...new Set([...attempt(stored, []).map(key => key.slice(PREFIX.length)), ...unsaved.keys()])]
      .filter(key => unsaved.get(key) !== null).sort(),
  };
}

/** @type {function(Scenario): boolean} whether it runs as the teacher's copy does */
export const isAsGiven = ({ text, choices, original }) =>
  Boolean(original) && text === original.text && Object.values(choices).every(choice => !choice);

/**
 * @param {{lessons: object[], sandbox: string}} contents
 * @param {function(): void} warn is called if the browser will not keep anything
 * @returns {object}
 */
export function openWork({ lessons, sandbox }, warn) {
  const store = openStore(warn);
  const originals = new Map([[SANDBOX, { text: sandbox }], ...lessons.map(each => [each.name, each])]);
  const isLesson = name => lessons.some(lesson => lesson.name === name);
  const namesOf = kind => store.keys().filter(key => key.startsWith(kind)).map(key => key.slice(kind.length));
  const names = () => [...new Set([...lessons.map(each => each.name), SANDBOX, ...namesOf("scenario/")])];
  const scenario = name => ({
    name, original: originals.get(name), isLesson: isLesson(name), choices: NO_CHOICES,
    text: (originals.get(name) || {}).text, ...store.get(`scenario/${name}`),
  });
  const save = each => store.set(`scenario/${each.name}`,
    isAsGiven(each) ? null : { text: each.text, choices: each.choices });
  return {
    names, scenario, save,
    remove: name => store.set(`scenario/${name}`, null),

    /** @type {function(string, string, object): string} the name that it has here */
    add(wanted, text, choices) {
      const stem = wanted.replace(/[^\p{L}\p{N}_ -]/gu, "_").slice(0, 40) || "opened";
      const isSame = each => each.text === text && JSON.stringify(each.choices) === JSON.stringify(choices);
      let name = stem;
      for (let copy = 2; names().includes(name) && !isSame(scenario(name)); copy++) name = `${stem}-${copy}`;
      save({ ...scenario(name), text, choices });
      return name;
    },

    // Only a prediction on a lesson as it was given is an answer. Any other is practice.
    prediction: (each, id) => store.get(`answer/${each.name}/${id}`) ||
      (each.isLesson && isAsGiven(each) ? null : store.get(`practice/${each.name}/${id}`)),
    predict: (each, id, value) =>
      store.set(`${each.isLesson && isAsGiven(each) ? "answer" : "practice"}/${each.name}/${id}`, { value }),
    answers: () => namesOf("answer/").filter(key => isLesson(key.slice(0, key.indexOf("/"))))
      .map(key => ({ key, value: store.get(`answer/${key}`).value })),
    forgetAnswers: () => store.keys().filter(key => /^(answer\/|practice\/|student$)/.test(key))
      .forEach(key => store.set(key, null)),

    recall: store.get,
    remember: store.set,
  };
}
