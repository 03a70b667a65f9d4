"""The same agents, under the host and under every HotSpot that can be found."""
import collections
import functools
import re
import subprocess
import tempfile
import unittest

from harness import main, settings
from hosted import HERE, HostCase, agent, needs_cpp, said, shop_lifetimes

from java import JDKS

CLAIMED_JDK = 25

MOMENTS = {"OnLoad", "VMStart", "VMInit", "SampledObjectAlloc", "ClassLoad", "ClassPrepare",
           "ObjectFree", "after a death", "GarbageCollectionStart", "GarbageCollectionFinish",
           "heap callback", "ResourceExhausted", "RunAgentThread", "own thread",
           "own thread, not attached", "own thread, attached", "own thread, not attached again",
           "DataDumpRequest", "ThreadStart", "ThreadEnd", "VMDeath", "after a thread's end",
           "OnUnload"}

# Where the host differs on purpose. docs/reference/hosts.md gives the reason.
OURS = "no/such/Class"

# Where the JDKs before each of these differ from it.
CHANGED_IN = {
    21: r"\(30150000\)|^potential$|\(on, (6[789]|8[1-4]), self\)|\(on, 8[78],",
    25: r"^version$|GetVersion|\(30190000\)|0x180000|^modifiers",
}


def results_in(output):
    """(moment, expression) -> the values that the probe printed for it, in order."""
    results = collections.defaultdict(list)
    for line in said(output):
        moment, expression, value = re.fullmatch(r"(.*?): (.*) = (.*)", line).groups()
        results[moment, expression].append(value)
    return dict(results)


@functools.cache
def compiled_programs():
    folder = tempfile.TemporaryDirectory()
    subprocess.run([JDKS[min(JDKS)] / "bin/javac", "-J-XX:TieredStopAtLevel=1", "-d", folder.name,
                    HERE / "Shop.java", HERE / "Probe.java"], check=True)
    return folder


@unittest.skipUnless(JDKS, "needs a JDK, 17 or later")
class BesideHotSpot(HostCase):
    maxDiff = None

    def java(self, version, *arguments, check=True):
        return subprocess.run(
            [JDKS[version] / "bin/java", "-Xmx64m", "-Xint", "-XX:+UseSerialGC",
             "-XX:-CreateCoredumpOnCrash", "-cp", compiled_programs().name, *arguments],
            capture_output=True, text=True, timeout=300, check=check, cwd=self.folder)

    def probe(self, *arguments, option=None, status=0):
        return self.heaplab("run", HERE / "probe.lua", "--agentpath", agent("probe", option),
                            *arguments, status=status)

    def assert_hotspot_agrees(self, here, *arguments):
        for version in (version for version in JDKS if version <= CLAIMED_JDK):
            there = results_in(self.java(version, *arguments).stdout)
            differing = [key for key in {**here, **there} if here.get(key) != there.get(key)]
            excuses = [OURS, *(CHANGED_IN[later] for later in CHANGED_IN if version < later)]
            faults = [f"{': '.join(key)} is {here.get(key)}, not {there.get(key)}"
                      for key in differing if not re.search("|".join(excuses), key[1])]
            self.assertFalse(len(faults), "\n".join([f"JDK {version}", *faults]))
            for excuse in excuses:
                self.assertTrue(any(re.search(excuse, key[1]) for key in differing), excuse)

    @needs_cpp
    def test_a_cpp_agent_gives_the_same_histogram(self):
        path, rounds = agent("histogram", "shop/"), 5000
        here = said(self.heaplab("run", self.shop(rounds), "--agentpath", path,
                                 *settings(gc_gen0="64k")).stdout)
        orders = [kept for name, _, kept in shop_lifetimes(rounds) if name.endswith("Order")]
        live = f"{sum(orders)} {24 * sum(orders)}"
        self.assertEqual(len(here), 3)
        self.assertIn(f"Lshop/Shop$Order; {rounds} {24 * rounds} {live} {live}", here)
        for version in JDKS:
            there = self.java(version, f"-agentpath:{path}", "shop.Shop", str(rounds))
            self.assertEqual(here, said(there.stdout), f"JDK {version}")

    def test_every_call_gives_the_same_result_at_every_moment(self):
        here = results_in(self.probe().stdout)
        self.assertEqual({moment for moment, _ in here}, MOMENTS)
        self.assert_hotspot_agrees(here, f"-agentpath:{agent('probe')}", "shop.Probe")

    def test_so_it_does_after_attaching(self):
        here = results_in(self.probe(*settings(vm_attach=2), option="a=b,c").stdout)
        self.assertEqual({moment for moment, _ in here},
                         {"OnAttach", "VMDeath after attach", "OnUnload"})
        self.assert_hotspot_agrees(here, "-Djdk.attach.allowAttachSelf", "shop.Probe",
                                   agent("probe"), "a=b,c")

    def test_a_fatal_error_ends_both(self):
        self.assertIn("the probe gives up", self.probe(option="fatal", status=2).stderr)
        there = self.java(max(JDKS), f"-agentpath:{agent('probe', 'fatal')}", "shop.Probe",
                          check=False)
        self.assertIn("the probe gives up", there.stdout)
        self.assertNotEqual(there.returncode, 0)

    def test_the_probe_tries_every_function_that_the_host_implements(self):
        results = results_in(self.probe(option="untried").stdout)
        untried = {slot: value for (moment, slot), (value, *_) in results.items()
                   if moment == "untried"}
        self.assertEqual(untried["JVMTI 86"], "stub")  # RedefineClasses
        self.assertEqual([slot for slot in untried if untried[slot] != "stub"], [])


if __name__ == "__main__":
    main()
