"""What the Java tests share: every JDK that can be found, and the scenes compiled once."""
import functools
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from harness import BUILD, HEAPLAB, Case

HERE = Path(__file__).resolve().parent
AGENT = BUILD / "libheaplab-jvm.so"
PLANTED_AGENT = BUILD / "tests/adapters/jvm/libheaplab-jvm.so"
COLLECTORS = ["Serial", "Parallel", "G1", "Z"]
EVERY_OBJECT = ["--set", "sample.interval=0"]
PATIENCE = 60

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
                    "UTF-8", "-d", folder.name, HERE / "Scenes.java"], check=True)
    return folder


@unittest.skipUnless(JDKS and AGENT.exists(), "needs a JDK, 17 or later")
class JavaCase(Case):
    home = JDKS[min(JDKS)] if JDKS else None

    def setUp(self):
        super().setUp()
        self.java = str(self.home / "bin/java")
        self.recording = self.folder / "app.hlt"

    def scene(self, words, *flags, collector="Serial"):
        return [self.java, "-Xmx256m", *flags, f"-XX:+Use{collector}GC",
                "-cp", compiled_scenes().name, "shop.Scenes", *words.split()]

    def start(self, command, **options):
        """In a process group of its own, which does not outlast the test."""
        process = subprocess.Popen(
            list(map(str, command)), text=True, start_new_session=True, stdin=subprocess.PIPE,
            stdout=subprocess.PIPE, stderr=subprocess.PIPE, cwd=self.folder, **options)
        self.addCleanup(self.end, process)
        return process

    def end(self, process):
        if process.returncode is None:
            os.killpg(process.pid, signal.SIGKILL)
        with process:
            pass

    def finish(self, process, status=0, patience=PATIENCE):
        out, errors = process.communicate(timeout=patience)
        self.assertEqual(process.returncode, status, out[-2000:] + errors[-4000:])
        return subprocess.CompletedProcess(process.args, status, out, errors)

    def start_recording(self, command, *arguments, program=HEAPLAB, **options):
        return self.start([program, "record", "-o", self.recording, *arguments, "--", *command],
                          **options)

    def record(self, command, *arguments, status=0, patience=PATIENCE, **options):
        return self.finish(self.start_recording(command, *arguments, **options), status, patience)

    def install(self, agent, name="planted"):
        """A copy of the program with this agent beside it."""
        folder = self.folder / name
        folder.mkdir(exist_ok=True)
        shutil.copy(agent, folder)
        return shutil.copy(HEAPLAB, folder)

    def live(self, path=None):
        types = self.json("live", path or self.recording)["types"]
        return {row["type"]: row["objects"] for row in types}

    def orders(self, path=None):
        return self.live(path).get("shop.Order", 0)

    def agreed(self, done):
        found = re.search(r"([\d,]+) checks agreed and none disagreed", done.stderr)
        self.assertTrue(found, done.stderr)
        return int(found[1].replace(",", ""))

    def eventually(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)


def on_every_jdk(namespace, *names):
    """Replaces each named class of tests with one for each JDK."""
    for name in names if JDKS else []:
        tests = namespace.pop(name)
        for version, home in JDKS.items():
            copy = f"{name}OnJdk{version}"
            namespace[copy] = type(copy, (tests,), {"home": home, "__module__": "__main__"})
