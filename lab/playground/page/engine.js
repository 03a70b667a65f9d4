// The page's side of the engine. One question is under way at a time, and only the latest matters:
// a question that is overtaken is never answered.
import { embeddedPart } from "./packing.js";

// A scenario that raises its own limits is still stopped after this long.
const MOST_SECONDS = 20;
// An overtaken question that has run for longer than this is cut off, and not waited for.
const PATIENCE_MS = 250;

/** @type {function(): Promise<function(object): Promise<object>>} */
export async function startEngine() {
  const code = await (await embeddedPart("engine")).arrayBuffer();
  const script = URL.createObjectURL(new Blob([await embeddedPart("worker")], { type: "text/javascript" }));
  let worker = null, running = null, waiting = null, timer = 0;

  const finish = result => {
    const finished = running, next = waiting;
    clearTimeout(timer);
    running = waiting = null;
    if (next) start(next);
    else finished.resolve(result);
  };
  const cutOff = error => {
    worker.terminate();
    worker = null;
    finish({ error });
  };
  const start = job => {
    if (!worker) {
      worker = new Worker(script);
      worker.onmessage = ({ data }) => finish(JSON.parse(data));
      worker.onerror = ({ message }) => cutOff(`the engine could not start (${message})`);
      worker.postMessage({ code });
    }
    running = job;
    worker.postMessage(job.request);
    timer = setTimeout(cutOff, 1000 * MOST_SECONDS, `the run was stopped after ${MOST_SECONDS} seconds`);
  };
  return request => new Promise(resolve => {
    if (!running) {
      start({ request, resolve });
      return;
    }
    if (!waiting) {
      clearTimeout(timer);
      timer = setTimeout(cutOff, PATIENCE_MS);
    }
    waiting = { request, resolve };
  });
}
