"""Prints the parts of the manual that the program already knows: the man page, and the reference
pages for commands and settings. Usage: reference.py HEAPLAB man|commands|settings"""
import json
import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

DESCRIPTION = """A memory profiler has to know which object is which while a collector moves them.
heaplab runs the strategies for that on a small, deterministic managed heap and inside real .NET
and Java programs, checks each against the truth, and says what each costs."""

SYNTAX = """A SOURCE is a built-in workload or a file; `heaplab list` shows both kinds. Options may
come before or after it, and `--` ends them. A value may be joined to its option, as in `--seed=7`
or `-j4`. Sizes such as `64k` and `4MiB` are powers of 1024, and counts such as `2k` powers of 1000.
Times are written as `500ms`, `30s`, `5m` or `1h`."""

GENERATED = "<!-- `./dev reference` writes this page from the program's own help. -->"


class Entry(NamedTuple):
    """A line of help: a command with its operands, or an option with its value."""
    head: str
    text: str


@dataclass
class Command:
    entry: Entry
    formats: list[str]
    own: list[Entry]  # the options that no other command has
    shared: list[Entry]


def ask(*arguments: str) -> str:
    return subprocess.run([sys.argv[1], *arguments], check=True, capture_output=True,
                          text=True).stdout


def entries(help_text: str) -> list[Entry]:
    """A description starts in column 27, or after a head that is longer than that."""
    return [Entry(head.strip(), text.strip())
            for head, text in re.findall(r"^  (\S.{22}\S*) (.*)", help_text, re.MULTILINE)]


def commands() -> list[Command]:
    options = {entry: entries(ask(entry.head.split()[0], "--help"))
               for entry in entries(ask("--help"))}
    uses = Counter(option for each in options.values() for option in each)
    found = []
    for entry, each in options.items():
        formats = [option for option in each if option.head.startswith("--format ")]
        others = [option for option in each if option not in formats]
        found.append(Command(entry, formats[0].head.split()[1].split("|") if formats else [],
                             [option for option in others if uses[option] == 1],
                             [option for option in others if uses[option] > 1]))
    return found


def shared_options(known: list[Command]) -> list[Entry]:
    return list(dict.fromkeys(option for command in known for option in command.shared))


def about(command: Command) -> str:
    """Its summary, and then sentences that name its shared options and its formats."""
    summary = command.entry.text
    sentences = [summary[0].upper() + summary[1:] + ("" if summary.endswith("?") else ".")]
    if command.shared:
        names = (f"`{option.head.split()[0].rstrip(',')}`" for option in command.shared)
        sentences.append(f"It takes {', '.join(names)}.")
    if command.formats:
        sentences.append(f"`--format` is one of {', '.join(command.formats)}.")
    return "\n".join(sentences)


def exit_status() -> str:
    return ask("--help").split("Exit status: ")[1].strip()


def troff(text: str) -> str:
    return "\\&" + text.replace("`", "").replace("\\", "\\e").replace("-", "\\-")


def print_man_page() -> None:
    def print_options(options: list[Entry]) -> None:
        for option in options:
            print(f".TP\n.B {troff(option.head)}\n{troff(option.text)}")
    known = commands()
    print(f'.TH HEAPLAB 1 "" "{ask("--version").strip()}"\n.nh\n.ad l')
    print(".SH NAME\nheaplab \\- a test bed for memory profilers")
    print(".SH SYNOPSIS\n.B heaplab\n.I COMMAND\n.RI [ OPTIONS ]\n.RI [ SOURCE ]")
    print(f".SH DESCRIPTION\n{troff(DESCRIPTION)}\n.PP\n{troff(SYNTAX)}\n.SH COMMANDS")
    for command in known:
        print(f".SS {troff(command.entry.head)}\n{troff(about(command))}")
        print_options(command.own)
    print(".SH SHARED OPTIONS")
    print_options(shared_options(known))
    print(f".SH EXIT STATUS\n{troff(exit_status())}")
    print(".SH SEE ALSO\nThe manual: share/doc/heaplab/README.md under the installation's prefix.")


def print_list(items: list[Entry]) -> None:
    if items:
        print()
    for head, text in items:
        print(f"- `{head}`: " + text.replace("*", "\\*"))


def print_commands() -> None:
    known = commands()
    print(f"{GENERATED}\n# Commands\n\n{SYNTAX}\n\nExit status: {exit_status()}")
    print("\n## Shared options")
    print_list(shared_options(known))
    for command in known:
        print(f"\n## `{command.entry.head}`\n\n{about(command)}")
        print_list(command.own)


def print_settings() -> None:
    catalogue = json.loads(ask("list", "--format", "json"))
    print(f"{GENERATED}\n# Sources, strategies and settings")
    for kind in "workloads", "files", "strategies":
        print(f"\n## {kind.capitalize()}")
        print_list([Entry(each["name"], each["summary"]) for each in catalogue[kind]])
    print("\n`heaplab list` also shows what each strategy can answer, and where it can run.")
    print("\n## Settings\n\nEach is shown with its default. Change one with `--set KEY=VALUE`.")
    # Only the text has each default as a user would write it, and the choices of each setting.
    text = re.sub(r"\n {4,}", " ", ask("list").split("\nSettings")[1])
    print_list([Entry(f"{key}={default}", summary) for key, default, summary
                in re.findall(r"^  (\S+) +(\S+) +(.*)", text, re.MULTILINE)])


if __name__ == "__main__":
    {"man": print_man_page, "commands": print_commands, "settings": print_settings}[sys.argv[2]]()
