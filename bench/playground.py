"""How long the playground takes to run a lesson again: from a change of menu, through the engine's
runs, until the page is laid out. The target is a time and not a ratio, since a student feels it."""
import importlib
import json
import statistics
import subprocess
import sys

from suite import ROOT, Request, Unavailable, expect

TARGET_MS = 100
CHANGE = """new Promise(done => {
  const main = document.querySelector("main"), menu = document.querySelector(%s);
  const watcher = new MutationObserver(() => {
    if (main.ariaBusy === "true") return;
    watcher.disconnect();
    main.getBoundingClientRect();
    done(performance.now() - started);
  });
  watcher.observe(main, { attributes: true });
  menu.value = %s;
  const started = performance.now();
  menu.dispatchEvent(new Event("change"));
})"""

# Any prediction opens the lesson as far as its next question.
PREDICT = """(async () => {
  for (let button; (button = document.querySelector("#questions :is(article, form) > button")); ) {
    const input = document.querySelector("#questions input");
    if (input) Object.assign(input, { checked: true, value: 1 });
    button.click();
    while (document.querySelector("main").ariaBusy === "true")
      await new Promise(done => setTimeout(done, 5));
  }
})()"""


def time_lessons(browser_name: str, rounds: int) -> None:
    kind = getattr(importlib.import_module(browser_name.lower()), browser_name)
    if not kind.program():
        raise Unavailable(f"{browser_name} is not installed; ./dev test installs it")
    browser = kind()
    browser.open((ROOT / "build/playground.html").as_uri())

    def change(menu: str, value: str) -> float:
        took = float(browser.evaluate(CHANGE % (json.dumps(menu), json.dumps(value))))
        expect("the page's error", browser.each("#problem"), [""])
        expect("the number of heaps drawn", len(browser.each("#playing:not([inert]) #heap")), 1)
        return took

    def median() -> float:
        return statistics.median(change("#collector", "") for _ in range(rounds))

    print(f"  {browser_name:<22} {'as it opens':>12} {'in collection 1':>16}  {TARGET_MS} ms")
    for lesson in browser.each("#documents option", "e.value"):
        change("#documents", lesson)
        opening = median()
        browser.evaluate(PREDICT)
        browser.each(".marks i:first-child", "e.click()")
        browser.wait_until_drawn()
        collecting = median()
        expect("the step", browser.each(".steps [aria-current]"), ["1 Why"])
        print(f"  {lesson:<22} {opening:9.0f} ms {collecting:13.0f} ms  "
              f"{'met' if max(opening, collecting) <= TARGET_MS else 'missed'}", flush=True)


def lessons(request: Request) -> None:
    if subprocess.run([ROOT / "dev", "playground"]).returncode:
        raise Unavailable("the playground could not be built")
    sys.path.append(str(ROOT / "tests/support"))
    for browser_name in "Chromium", "Firefox":
        time_lessons(browser_name, request.pairs or 20)
