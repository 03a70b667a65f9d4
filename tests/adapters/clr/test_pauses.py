"""`gcstats` and `calls` on real .NET programs."""
import json
import os

import harness
from csharp import SERVER, WORKSTATION, DotnetCase, environment, scene

BLOCKING = {"DOTNET_gcConcurrent": "0"}
DECODE = "Imaging.Bitmap.Decode"


class Gcstats(DotnetCase):
    def storm(self, *collector, options=("--strategy", "none")):
        """Returns the result, and the runtime's own account."""
        done = self.record(scene("storm", "Pauses"), *options,
                           env=environment(*collector, DOTNET_GCgen0size="800000"))
        stats, account = self.json("gcstats", self.recording), json.loads(done.stdout)
        rows = stats["collections"]
        self.assertEqual([row["index"] for row in rows], list(range(1, len(rows) + 1)))
        counted = rows[:account["counts"][0]]
        self.assertEqual([sum(row["generation"] >= generation for row in counted)
                          for generation in range(3)], account["counts"])

        self.assertEqual({row["function"] for row in rows if row["not_forced"]}, {DECODE})
        forced = [row["function"] for row in rows if row["induced"] and not row["not_forced"]]
        self.assertEqual(set(forced), {"Pauses.CollectYoung", "Pauses.CollectAll"})
        self.assertEqual(forced.count("Pauses.CollectAll"), 3)
        self.assert_same(rows, account["full"], "blocking")
        return stats, account

    def assert_same(self, rows, info, kind):
        row = rows[info["index"] - 1]
        self.assertEqual(
            [row[key] for key in ("kind", "generation", "after_bytes", "free_bytes",
                                  "promoted_bytes", "gen0_before_bytes", "loh_free_bytes")],
            [kind, *(info[key] for key in ("generation", "after", "free", "promoted",
                                           "gen0_before", "loh_free"))])

    def test_none_leaves_background_collections_on_and_adds_none_of_its_own(self):
        stats, account = self.storm(WORKSTATION)
        self.assertEqual(len(stats["collections"]), account["counts"][0])
        self.assertEqual(stats["notes"], [])
        background = stats["collections"][account["background"]["index"] - 1]
        self.assertEqual((background["kind"], background["generation"]), ("background", 2))
        self.assertIn("2 background", self.heaplab("gcstats", self.recording).stdout)
        self.assert_legal()

    def test_server(self):
        self.storm(SERVER if len(os.sched_getaffinity(0)) > 1 else WORKSTATION)

    def test_allocation_and_pauses_agree_with_the_runtime(self):
        stats, account = self.storm(WORKSTATION, BLOCKING)
        summary = stats["summary"]
        self.assertAlmostEqual(summary["allocated_bytes"] / account["allocated"], 1, delta=0.02)
        # Ours begins before the runtime's clock does and ends after, however busy the machine.
        self.assertGreater(summary["pause_ns"], 0.5 * account["pause_ns"])
        self.assertLess(summary["pause_ns"], summary["elapsed_ns"])

    def test_the_census_at_exit_is_not_the_programs(self):
        stats, account = self.storm(WORKSTATION, options=())
        self.assertEqual([row["by_heaplab"] for row in stats["collections"]],
                         [False] * account["counts"][0] + [True])

    def test_timed_censuses_are_not_the_programs(self):
        for strategy, collector in ("sampled", SERVER), ("snapshot", WORKSTATION):
            self.record(scene("idle 300", "Pauses"), "--strategy", strategy, "--snapshot-every",
                        "50ms", env=environment(collector))
            stats = self.json("gcstats", self.recording)
            self.assertGreater(stats["by_heaplab"]["count"], 0)
            self.assertEqual(stats["summary"]["induced"], 0)


# A call is its name and then its steps in brackets; `]` leaves it and `}` unwinds it.
THROUGH_EXCEPTIONS = """
    Finally[ Descend[ Descend[ Fail[ } Mark[ ] } Mark[ ] } catch Mark[ ] Mark[ ] ]
    Deep[ Sink[ Sink[ Sink[ Fail[ } } } } catch Mark[ ] ]
    Halfway[ Halfway[ Halfway[ Halfway[ Halfway[ Fail[ } } } } catch Mark[ ] Mark[ ] ] Mark[ ] ]
    Rethrow[ Pass[ Fail[ } catch } catch Mark[ ] ]
    Recursive[ Recursive[ Fail[ } catch Fail[ } } catch Mark[ ] ]
    Relayed[ Relay[ Relay[ Relay[ Fail[ } catch Mark[ ] } catch Mark[ ] } catch Mark[ ] }
        catch Mark[ ] ]
    Spoiled[ Spoil[ Spoil[ Fail[ } Fail[ } } Fail[ } } catch Mark[ ] ]
    FromOwnHandler[ Fail[ } catch Fail[ } catch Mark[ ] Mark[ ] ]
    FromFinally[ Replace[ Fail[ } Fail[ } } catch Mark[ ] ]
    InsideFinally[ Tidy[ Fail[ } Swallow[ Fail[ } catch ] } catch Mark[ ] ]
    Filtered[ Pass[ Fail[ } catch Broken[ Fail[ } } Accept[ ] } catch Mark[ ] ]
    ThroughLibrary[ Compare[ Fail[ } } catch Mark[ ] ]
    ThroughReflection[ Fail[ } catch Mark[ ] ]
"""


class Calls(DotnetCase):
    def record_calls(self, words, namespaces, *options):
        self.record(scene(words, "Pauses"), "--calls", namespaces, *options)

    def outline(self, *options):
        marks = {"leave": "]", "unwound": "}", "catch": "catch", "unfinished": "unfinished"}
        return [marks.get(step["event"], step["name"].split(".")[-1] + "[")
                for step in self.json("calls", self.recording, *options)["events"]
                if step["event"] == "enter" or step["event"] in marks]

    def test_the_log_follows_every_way_out_of_a_frame(self):
        self.record_calls("exceptions", "Shop", "--strategy", "none")
        self.assertEqual(self.outline(), THROUGH_EXCEPTIONS.split())

    def test_filtering_afterwards_gives_the_same(self):
        self.record_calls("exceptions", "*", "--strategy", "none")
        self.assertEqual(self.outline("--filter", "Shop"), THROUGH_EXCEPTIONS.split())
        counts = self.json("calls", self.recording, "--view", "counts")["counts"]
        self.assertIn("System.Exception..ctor", [row["name"] for row in counts])

    def test_every_call_is_counted_on_its_thread_and_nothing_else_is_recorded(self):
        done = self.record(scene("calls", "Pauses"), "--calls", "Shop")
        self.assertEqual(done.stdout.split(), ["200000", "6"])
        result = self.json("calls", self.recording, "--view", "counts")
        self.assertEqual(
            {row["name"]: (row["calls"], row["threads"], row["loads"]) for row in result["counts"]},
            {"Shop.Till.Add": (200000, 1, 0), "Shop.Till.Sum": (1, 1, 0),
             "Shop.Till.Scale": (1, 1, 0), "Shop.Till.Print": (2, 2, 0),
             "Shop.Receipt..ctor": (2, 2, 0), "Shop.Till": (0, 0, 1), "Shop.Receipt": (0, 0, 1)})
        self.assertEqual([thread["calls"] for thread in result["threads"]], [200002, 2, 2])
        for row in result["counts"]:
            self.assertEqual(row["compilations"] > 0, row["kind"] == "method")
            self.assertLessEqual(row["self_ns"], row["total_ns"])
        self.assert_legal()


if __name__ == "__main__":
    harness.main()
