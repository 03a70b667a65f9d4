"""Follows each section of the guide to leaks and pauses on a real runtime. Its figures vary, so the
tests then check those that are certain."""
import sys

import harness
import reader
from harness import ROOT

sys.path += [str(ROOT / "tests/adapters/clr"), str(ROOT / "tests/adapters/jvm")]
from csharp import DotnetCase  # noqa: E402
from java import JavaCase  # noqa: E402


def follow(case, section):
    return reader.follow(case, "docs/guides/leaks-and-pauses.md", section)


class CSharp(DotnetCase):
    def test_the_running_service(self):
        follow(self, "A leak in a running .NET service")
        recording = self.folder / "shop.hlt"
        first = self.json("diff", recording)["suspects"][0]
        self.assertEqual([first[key] for key in ("type", "site", "new_objects", "survived_objects",
                                                 "died_objects")],
                         ["System.Decimal[]", "Shop.Quote.LoadHistory", 600, 301, 0])
        path, = self.json("why", recording, "--type", "Shop.Quote")["paths"]
        self.assertEqual((path["static"], path["objects"]), ("Shop.Cache.entries", 901))

    def test_the_leak(self):
        follow(self, "A leak in a program that ends")
        recording = self.folder / "dashboard.hlt"
        suspects = self.json("diff", recording)["suspects"]
        self.assertEqual((suspects[0]["site"], suspects[0]["new_objects"],
                          suspects[0]["died_objects"]),
                         ("Dashboard.Page..ctor", 450, 0))
        self.assertNotIn("Dashboard.Visit", [each["type"] for each in suspects])
        why = self.json("why", recording, "--type", "Dashboard.Page")
        self.assertEqual((why["objects"], why["retained_bytes"]), (500, 500 * (24 + 2024)))

    def test_the_storm(self):
        follow(self, "A storm of collections")
        stats = self.json("gcstats", self.folder / "gallery.hlt")
        self.assertEqual([(group["function"], group["not_forced"])
                          for group in stats["induced_stacks"]], [("Imaging.Bitmap.Decode", True)])
        advice = {finding["topic"]: finding["text"] for finding in stats["advice"]}
        self.assertRegex(advice["induced"], "Look at Imaging.Bitmap.Decode.*AddMemoryPressure")


class Java(JavaCase):
    def test_the_running_service(self):
        printed = follow(self, "A leak in a running Java service")
        self.assertNotIn("Weak", printed[-1])
        recording = self.folder / "sessions.hlt"
        diff = self.json("diff", recording)
        self.assertEqual(diff["suspects"][0]["site"], "Sessions$Session.<init>")
        sessions = next(row for row in diff["types"] if row["type"] == "Sessions$Session")
        self.assertEqual((sessions["before_objects"], sessions["after_objects"]), (301, 901))
        for row in diff["types"]:  # Whichever objects were sampled, the parts add up.
            for whole, other in ("before", "died"), ("after", "new"):
                self.assertAlmostEqual(row["survived_objects"] + row[f"{other}_objects"],
                                       row[f"{whole}_objects"], delta=1, msg=row)
        why = self.json("why", recording, "--type", "Sessions$Session")
        self.assertEqual([(path["static"], path["objects"]) for path in why["paths"]],
                         [("Sessions.byToken", 901)])
        self.assertAlmostEqual(why["retained_bytes"] / 901, 80_032, delta=16)  # headers vary


harness.main()
