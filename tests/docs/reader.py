"""Follows a page of the manual as a reader would, with an installed heaplab and nothing else.

A page's fenced blocks say what to do by the words after their opening backticks:
  sh           commands, which must succeed. All of a page's run in one shell
  sh fails     the last command must exit with status 1
  sh slow      run only in the long tests
  sh untested  not run: it builds or installs heaplab, or needs the reader's own program
  text         lines that the commands just above must print, in this order. `...` is a gap
  text varies  the same, but with any figures
  lua NAME     a file that the reader is told to save
"""
import os
import re
import shlex
import shutil
import socket
import sys
from collections import namedtuple

from harness import ROOT

sys.path += [str(ROOT / "tests/install"), str(ROOT / "tests/adapters/clr")]
from csharp import environment  # noqa: E402
from installed import installation  # noqa: E402

Step = namedtuple("Step", "commands fails shown varies")


def manual():
    return installation() / "share/doc/heaplab"


def plain(line, varies):
    if varies:
        line = re.sub(r"[+-]?\d[\d,.]*( [KMG]?i?B\b| [num]?s\b|%)?", "#", line)
    return " ".join(line.split())


def with_free_ports(text):
    def free():
        with socket.create_server(("127.0.0.1", 0)) as probe:
            return probe.getsockname()[1]
    for port in set(re.findall(r"127\.0\.0\.1:(\d+)", text)):
        text = re.sub(rf"\b{port}\b", str(free()), text)
    return text


def steps_in(text, slow):
    blocks = re.findall(r"^```(\w*) ?(\S*)\n(.*?)^```\n(?:\n```text ?(\w*)\n(.*?)^```\n)?", text,
                        re.M | re.S)
    for language, mark, body, varies, shown in blocks:
        if language == "lua" and mark:
            yield Step(f"printf %s {shlex.quote(body)} > {mark}\n", False, "", False)
        elif language == "sh" and mark != "untested" and (slow or mark != "slow"):
            yield Step(body, mark == "fails", shown, bool(varies))


def script_of(step):
    if not step.fails:
        return step.commands
    *first, last = step.commands.replace("\\\n", "").splitlines()
    return "\n".join([*first, f"status=0; {last} || status=$?", "[ $status = 1 ]\n"])


def prepare(folder):
    """Does what the tour's setup says, and returns the reader's environment."""
    shutil.copytree(manual(), folder, dirs_exist_ok=True)
    # The shell would split the awkward name of the prefix, as it would for a reader.
    prefix = folder / "prefix"
    prefix.symlink_to(installation())
    libraries = prefix / next(installation().rglob("libheaplab.a")).parent.relative_to(
        installation())
    # In a clone, `./dev run` builds the program and then runs it.
    (folder / "dev").write_text('#!/bin/sh\nshift\nexec heaplab "$@"\n')
    (folder / "dev").chmod(0o755)
    return environment(PATH=f"{prefix}/bin:{os.environ['PATH']}", HOME=str(folder),
                       PKG_CONFIG_PATH=f"{libraries}/pkgconfig", LD_LIBRARY_PATH=str(libraries),
                       DOTNET_CLI_TELEMETRY_OPTOUT="1", DOTNET_GENERATE_ASPNET_CERTIFICATE="false",
                       MSBUILDDISABLENODEREUSE="1")


def follow(case, page, section=None, slow=False):
    """`case` is a RecordCase. Returns what each step printed."""
    text = with_free_ports((manual() / page).read_text())
    if section:
        text = text.split(f"\n## {section}\n")[1].split("\n## ")[0]
    steps = list(steps_in(text, slow))
    case.assertTrue(any(step.shown for step in steps), "the page shows no output to check")
    script = "".join(script_of(step) + "printf '\\f'\n" for step in steps)
    script = f"exec 2>&1; trap '[ $? = 0 ] || kill 0' EXIT\n{script}"
    shell = case.start(["bash", "-eo", "pipefail", "-c", script], env=prepare(case.folder))
    printed = case.finish(shell, patience=600).stdout.split("\f")[:-1]
    case.assertEqual(len(printed), len(steps))
    for step, output in zip(steps, printed):
        unread = (plain(line, step.varies) for line in output.splitlines())
        for line in step.shown.splitlines():
            if line not in ("", "..."):
                case.assertTrue(plain(line, step.varies) in unread,
                                f"{page} shows\n{line}\nbut\n{step.commands}printed\n{output}")
    return printed
