"""Runs the commands of docs/walkthrough.md as they stand there. Each line of output that the page
shows must appear, but for its figures; the tests then check those that are certain."""
import os
import re
import socket
import sys

import harness
from harness import BUILD, ROOT

sys.path += [str(ROOT / "tests/adapters/clr"), str(ROOT / "tests/adapters/jvm")]
from csharp import DotnetCase, environment  # noqa: E402
from java import JavaCase  # noqa: E402


def without_figures(line):
    return " ".join(re.sub(r"[+-]?\d[\d,.]*( [KMG]?i?B\b| [num]?s\b|%)?", "#", line).split())


def with_free_ports(text):
    def free():
        with socket.create_server(("127.0.0.1", 0)) as probe:
            return probe.getsockname()[1]
    for port in set(re.findall(r"127\.0\.0\.1:(\d+)", text)):
        text = re.sub(rf"\b{port}\b", str(free()), text)
    return text


def follow(case, title):
    """Runs that section's commands in one shell, and returns what each printed."""
    page = (ROOT / "docs/walkthrough.md").read_text()
    section = with_free_ports(page.split(f"\n## {title}\n")[1].split("\n## ")[0])
    for name in "bench", "examples":
        (case.folder / name).symlink_to(ROOT / name)
    tools = environment(PATH=f"{BUILD}:{os.environ['PATH']}", PYTHONDONTWRITEBYTECODE="1")
    parts = re.findall(r"^```text\n(.*?)^```|^    (.*?[^\\])$", section, re.M | re.S)
    script = "".join(f"{command}\nprintf '\\f'\n" for _, command in parts if command)
    script = f"trap '[ $? = 0 ] || kill 0' EXIT\n{script}"
    outputs = iter(case.finish(case.start(["sh", "-ec", script], env=tools),
                               patience=300).stdout.split("\f"))
    printed = []
    for shown, command in parts:
        if command:
            printed.append(next(outputs))
        lines = [without_figures(line) for line in printed[-1].splitlines()]
        for line in shown.splitlines():
            case.assertIn(without_figures(line), lines, printed[-1])
    return printed


class CSharp(DotnetCase):
    def test_the_running_service(self):
        follow(self, "A leak in a running .NET service")
        recording = self.folder / "build/demo/shop.hlt"
        first = self.json("diff", recording)["suspects"][0]
        self.assertEqual([first[key] for key in ("type", "site", "new_objects", "survived_objects",
                                                 "died_objects")],
                         ["System.Decimal[]", "Shop.Quote.LoadHistory", 600, 301, 0])
        path, = self.json("why", recording, "--type", "Shop.Quote")["paths"]
        self.assertEqual((path["static"], path["objects"]), ("Shop.Cache.entries", 901))

    def test_the_leak(self):
        follow(self, "A leak in C#")
        recording = self.folder / "build/demo/dashboard.hlt"
        suspects = self.json("diff", recording)["suspects"]
        self.assertEqual((suspects[0]["site"], suspects[0]["new_objects"],
                          suspects[0]["died_objects"]),
                         ("Dashboard.Page..ctor", 450, 0))
        self.assertNotIn("Dashboard.Visit", [each["type"] for each in suspects])
        why = self.json("why", recording, "--type", "Dashboard.Page")
        self.assertEqual((why["objects"], why["retained_bytes"]), (500, 500 * (24 + 2024)))

    def test_the_storm(self):
        follow(self, "A storm of collections in C#")
        stats = self.json("gcstats", self.folder / "build/demo/gallery.hlt")
        self.assertEqual([(group["function"], group["not_forced"])
                          for group in stats["induced_stacks"]], [("Imaging.Bitmap.Decode", True)])
        advice = {finding["topic"]: finding["text"] for finding in stats["advice"]}
        self.assertRegex(advice["induced"], "Look at Imaging.Bitmap.Decode.*AddMemoryPressure")


class Java(JavaCase):
    def test_the_running_service(self):
        printed = follow(self, "A leak in a running Java service")
        self.assertNotIn("Weak", printed[-2])
        recording = self.folder / "build/demo/sessions.hlt"
        diff = self.json("diff", recording)
        self.assertEqual(diff["suspects"][0]["site"], "Sessions$Session.<init>")
        sessions = next(row for row in diff["types"] if row["type"] == "Sessions$Session")
        self.assertEqual((sessions["before_objects"], sessions["after_objects"]), (301, 901))
        why = self.json("why", recording, "--type", "Sessions$Session")
        self.assertEqual([(path["static"], path["objects"]) for path in why["paths"]],
                         [("Sessions.byToken", 901)])
        self.assertAlmostEqual(why["retained_bytes"] / 901, 80_032, delta=16)  # headers vary


harness.main()
