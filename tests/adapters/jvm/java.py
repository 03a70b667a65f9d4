"""What the Java tests share: every JDK that can be found, and the scenes compiled once."""
import functools
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import BUILD
from record_case import RecordCase

HERE = Path(__file__).resolve().parent
AGENT = BUILD / "libheaplab-jvm.so"
PLANTED_AGENT = BUILD / "tests/adapters/jvm/libheaplab-jvm.so"
COLLECTORS = ["Serial", "Parallel", "G1", "Z"]
EVERY_OBJECT = ["--set", "sample.interval=0"]

os.environ["LC_ALL"] = "C.UTF-8"  # one scene's class file has an accent in its name
os.environ.pop("JAVA_TOOL_OPTIONS", None)


def find_jdks():
    """Version -> home, for JDK 17 and later in JAVA_HOME, in HEAPLAB_JAVA_HOMES, on the PATH and in
    /usr/lib/jvm."""
    named = [os.environ.get("JAVA_HOME", ""), *os.environ.get("HEAPLAB_JAVA_HOMES", "").split(":")]
    homes = [Path(home) for home in named if home]
    homes += [Path(javac).resolve().parents[1] for javac in [shutil.which("javac")] if javac]
    found = {}
    for home in homes + sorted(Path("/usr/lib/jvm").glob("*")):
        if (home / "bin/javac").exists() and (home / "release").exists():
            version = re.search(r'JAVA_VERSION="(\d+)', (home / "release").read_text())
            if version and int(version[1]) >= 17:
                found.setdefault(int(version[1]), home)
    return found


JDKS = find_jdks()


@functools.cache
def compiled_scenes():
    folder = tempfile.TemporaryDirectory()
    subprocess.run([JDKS[min(JDKS)] / "bin/javac", "-J-XX:TieredStopAtLevel=1", "-encoding",
                    "UTF-8", "-d", folder.name, HERE / "Scenes.java", HERE / "Pauses.java",
                    HERE / "Cases.java", HERE / "Running.java"], check=True)
    return folder


@unittest.skipUnless(JDKS and AGENT.exists(), "needs a JDK, 17 or later")
class JavaCase(RecordCase):
    order_type = "shop.Order"
    home = JDKS[min(JDKS)] if JDKS else None

    def setUp(self):
        super().setUp()
        self.java = str(self.home / "bin/java")

    def live(self, path=None, *options):
        """The recorded strategy's answer, which is under test, and not the JVM's own count."""
        path = path or self.recording
        options = options or ["--strategy", self.json("run", path)["recording"]["strategy"]]
        return {row["type"]: row["objects"] for row in self.json("live", path, *options)["types"]}

    def scene(self, words, *flags, collector="Serial", main="Scenes"):
        return [self.java, "-Xmx256m", *flags, f"-XX:+Use{collector}GC",
                "-cp", compiled_scenes().name, f"shop.{main}", *words.split()]


def add_copy(namespace, name, tests, **attributes):
    namespace[name] = type(name, (tests,), {"__module__": "__main__", **attributes})


def on_every_jdk(namespace, *names):
    """Replaces each named class of tests with one for each JDK. The names of the copies start with
    Quick for the oldest and the newest JDK, and with Rest for any other."""
    for name in names:
        tests = namespace.pop(name)
        for version, home in JDKS.items() or [("", None)]:
            suite = "Quick" if not JDKS or version in (min(JDKS), max(JDKS)) else "Rest"
            add_copy(namespace, f"{suite}{name}OnJdk{version}", tests, home=home)


def has_shenandoah(home):
    return subprocess.run([home / "bin/java", "-XX:+UseShenandoahGC", "-version"],
                          capture_output=True).returncode == 0


def on_every_collector(namespace, name):
    """The same for each JDK and each collector that it has. Three pairs are Quick."""
    tests = namespace.pop(name)
    if not JDKS:
        return add_copy(namespace, f"Quick{name}", tests)
    versions = sorted(JDKS)
    quick = [(versions[0], "G1"), (versions[len(versions) // 2], "Shenandoah"), (versions[-1], "Z")]
    for version, home in JDKS.items():
        for collector in COLLECTORS + ["Shenandoah"] * has_shenandoah(home):
            suite = "Quick" if (version, collector) in quick else "Rest"
            add_copy(namespace, f"{suite}{collector}OnJdk{version}", tests, home=home,
                     collector=collector)
