"""What must work with any installation, given only its prefix."""
import functools
import os
import subprocess
import tempfile
from pathlib import Path

from harness import BUILD, Case

STAGE = tempfile.TemporaryDirectory()


def shell(*command, env=None, cwd=None):
    done = subprocess.run([*map(str, command)], capture_output=True, errors="surrogateescape",
                          cwd=cwd, env={**os.environ, **(env or {})})
    if done.returncode:
        raise AssertionError(f"{command} failed:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done.stdout


@functools.cache
def installation():
    """Installs this build once, moves it to an awkward path, and returns that prefix."""
    stage = Path(STAGE.name)
    shell("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", stage)
    return next(stage.rglob("bin/heaplab")).parents[1].rename(stage / "my préfix")


class InstalledCase(Case):
    def assert_program_works(self, prefix):
        def heaplab(*arguments):
            return shell(prefix / "bin/heaplab", *arguments, cwd=self.folder)
        small = ["--set", "leak.pages=2000"]
        self.assertRegex(heaplab("compare", "leak", *small), r"side-table +exact")
        self.assertIn("<script", heaplab("compare", "leak", *small, "--format", "html"))
        (self.folder / "Main.java").write_text(
            "class Main { static Object kept; public static void main(String[] arguments) {"
            " kept = new Main[1 << 22]; } }")
        shell("javac", "Main.java", cwd=self.folder)
        heaplab("record", "-o", "app.hlt", "--", "java", "Main")
        self.assertIn("Main[]", heaplab("live", "app.hlt"))
        ours = next(prefix.rglob("libheaplab-jvm.so"))  # the host needs its stand-in to run it
        self.assertIn("callbacks", heaplab("run", "leak", *small, "--agentpath", ours))
        self.assertEqual(list(prefix.rglob("libjvm*")), [])
        agent = heaplab("record", "-o", "none.hlt", "--", "sh", "-c",
                        'echo "$CORECLR_PROFILER_PATH"; java Main').strip()
        self.assertTrue(agent.startswith(str(prefix)) and os.path.exists(agent), agent)
