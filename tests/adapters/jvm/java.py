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
    """Version -> home, for JDK 17 and later in JAVA_HOME, on the PATH and in /usr/lib/jvm."""
    homes = [Path(os.environ["JAVA_HOME"])] if os.environ.get("JAVA_HOME") else []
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
                    "UTF-8", "-d", folder.name, HERE / "Scenes.java", HERE / "Pauses.java"],
                   check=True)
    return folder


@unittest.skipUnless(JDKS and AGENT.exists(), "needs a JDK, 17 or later")
class JavaCase(RecordCase):
    order_type = "shop.Order"
    home = JDKS[min(JDKS)] if JDKS else None

    def setUp(self):
        super().setUp()
        self.java = str(self.home / "bin/java")

    def scene(self, words, *flags, collector="Serial", main="Scenes"):
        return [self.java, "-Xmx256m", *flags, f"-XX:+Use{collector}GC",
                "-cp", compiled_scenes().name, f"shop.{main}", *words.split()]


def on_every_jdk(namespace, *names):
    """Replaces each named class of tests with one for each JDK."""
    for name in names if JDKS else []:
        tests = namespace.pop(name)
        for version, home in JDKS.items():
            copy = f"{name}OnJdk{version}"
            namespace[copy] = type(copy, (tests,), {"home": home, "__module__": "__main__"})
