"""Runs the commands that the manual shows, page by page, in a folder that has the files they name.
Those that build, test, benchmark or fuzz are left out, and the walk-through has a test of its own.
The commands that take many seconds wait for the long tests."""
import functools
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import harness
from harness import BUILD, DATA, ROOT

sys.path += [str(ROOT / "tests/adapters/clr")]
from csharp import AGENT, SDK, DotnetCase, environment  # noqa: E402

PAGES = [page for page in [*ROOT.glob("*.md"), *sorted((ROOT / "docs").rglob("*.md"))]
         if page.name != "walkthrough.md"]
NOT_RUN = re.compile(r"\./dev (?!run)|meson |cc |xdg-open |heaplab VERB")
SLOW = re.compile(r"csc.csv.zst|compiler.hlt|--seeds 1000|sweep|report|compare (leak|server)|"
                  r"(check|dev run)($| +#)|"
                  r"LD_PRELOAD|--keep-going|-o check")
FINDS_A_FAULT = re.compile(r"gallery/[\w-]+\.so$")


def commands_in(page):
    text = page.read_text().replace("\\\n", "")
    blocks = re.findall(r"^```(\w*)\n(.*?)^```|^\n((?:    [^\n]*\n)+)", text, re.M | re.S)
    lines = [line.removeprefix("    ") for language, fenced, indented in blocks
             for line in (fenced if language == "sh" else indented).splitlines()]
    return [line for line in lines if line and not NOT_RUN.match(line)]


def shell(command, folder):
    tools = environment(PATH=f"{BUILD}:{os.environ['PATH']}", HOME=os.environ["HOME"],
                        PYTHONDONTWRITEBYTECODE="1")
    return subprocess.run(["bash", "-eo", "pipefail", "-c", f"less() {{ cat; }}\n{command}"],
                          cwd=folder, env=tools, capture_output=True, text=True, timeout=900)


@functools.cache
def props():
    """What a reader would bring: programs, a recording, profilers and scenarios."""
    keeper = tempfile.TemporaryDirectory()
    folder = Path(keeper.name)
    SDK.build(Path(shutil.copy(ROOT / "examples/leaks/Dashboard.cs", folder / "app.cs")), folder)
    story = re.search(r"```lua\n(.*?)```", (ROOT / "docs/scenarios.md").read_text(), re.S)[1]
    (folder / "stories").mkdir()
    for name, text in [("story.lua", story), ("stories/one.lua", story),
                       ("start-shop.sh", "#!/bin/sh\ndotnet app.dll\n"),
                       ("dev", '#!/bin/sh\nshift\n[ $# -gt 0 ] || set compare\nheaplab "$@"\n')]:
        (folder / name).write_text(text)
        (folder / name).chmod(0o755)
    (folder / "build").mkdir()
    for name, target in [("docs", ROOT / "docs"), ("bench", ROOT / "bench"),
                         ("examples", ROOT / "examples"),
                         ("csc.csv.zst", DATA / "lifetimes/csc.csv.zst"),
                         ("mine.so", BUILD / "examples/tagged.so"),
                         ("build/tagged.so", BUILD / "examples/tagged.so"),
                         ("libagent.so", BUILD / "libheaplab-jvm.so"), ("libprofiler.so", AGENT),
                         *((f"build/{path.name}", path) for path in BUILD.iterdir())]:
        (folder / name).symlink_to(target)
    made = shell(f"javac -d . '{ROOT}/tests/lab/heap/Holders.java'\n"
                 "jar cfe app.jar Holders *.class\n"
                 "heaplab record -o app.hlt --stacks --graph -- dotnet app.dll", folder)
    assert made.returncode == 0, made.stderr
    return keeper, folder


class Pages(DotnetCase):
    def follow(self, wanted):
        (self.folder / "shared").symlink_to(DATA.parent)
        followed = 0
        for page in PAGES:
            folder = self.folder / "-".join(page.relative_to(ROOT).parts)
            shutil.copytree(props()[1], folder, symlinks=True)
            for command in filter(wanted, commands_in(page)):
                with self.subTest(page=page.name, command=command):
                    done = shell(command + ("\nwait $!" if command.endswith("&") else ""), folder)
                    self.assertEqual(done.returncode, bool(FINDS_A_FAULT.search(command)),
                                     done.stdout[-1000:] + done.stderr[-2000:])
                    followed += 1
        self.assertGreater(followed, 40)

    def test_the_quick_commands(self):
        self.follow(lambda command: not SLOW.search(command))

    def test_the_whole_manual(self):
        self.follow(lambda command: True)


class Links(harness.Case):
    def test_every_link_leads_somewhere(self):
        for page in [*PAGES, ROOT / "docs/walkthrough.md"]:
            prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
            for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, [
                            re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
                            for title in re.findall(r"^#+ (.*)", target.read_text(), re.M)])

    def test_the_readme_lists_every_page(self):
        readme = (ROOT / "README.md").read_text()
        self.assertEqual([page.name for page in (ROOT / "docs").glob("*.md")
                          if f"(docs/{page.name})" not in readme], [])


harness.main()
