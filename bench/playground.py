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

    print(f"  {browser_name:<24} {'median':>9} {'slowest':>9}  target {TARGET_MS} ms")
    for lesson in browser.each("#documents option", "e.value"):
        change("#documents", lesson)
        times = [change("#collector", "") for _ in range(rounds)]
        median = statistics.median(times)
        print(f"  {lesson:<24} {median:6.0f} ms {max(times):6.0f} ms  "
              f"{'met' if median <= TARGET_MS else 'missed'}", flush=True)


def lessons(request: Request) -> None:
    if subprocess.run([ROOT / "dev", "playground"]).returncode:
        raise Unavailable("the playground could not be built")
    sys.path.append(str(ROOT / "tests/support"))
    for browser_name in "Chromium", "Firefox":
        time_lessons(browser_name, request.pairs or 20)
