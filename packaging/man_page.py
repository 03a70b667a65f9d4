"""Prints heaplab(1), made from the program's own help. Takes the program's path."""
import re
import subprocess
import sys

DESCRIPTION = """A memory profiler has to know which object is which while a collector moves them.
heaplab runs the strategies for that on a small, deterministic managed heap and inside real .NET
and Java programs, checks each against the truth, and says what each costs.

A SOURCE is a built-in workload, a Lua scenario, a lifetimes file, a GarCoSim trace or a recording.
heaplab list shows the workloads, the strategies and every setting."""


def ask(*arguments: str) -> str:
    return subprocess.run([sys.argv[1], *arguments], check=True, capture_output=True,
                          text=True).stdout


def escaped(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("\n\n", "\n.PP\n")


def entries(help_text: str) -> list[tuple[str, str]]:
    """The help's indented lines, whose descriptions start in column 26 or after a longer head."""
    return re.findall(r"^  (.{23}\S*) (.*)", help_text, re.MULTILINE)


def shortened(head: str) -> str:
    """An option's first spelling, and its choices if it has any: a verb's formats are its own."""
    return head.strip() if "|" in head else head.split()[0].rstrip(",")


def print_entry(head: str, text: str) -> None:
    print(f".TP\n.B {escaped(head.strip())}\n{escaped(text.strip())}")


def main() -> None:
    usage = ask("--help")
    print(f'.TH HEAPLAB 1 "" "{ask("--version").strip()}"\n.nh\n.ad l')
    print(".SH NAME\nheaplab \\- a test bed for memory profilers")
    print(".SH SYNOPSIS\n.B heaplab\n.I VERB\n.RI [ OPTIONS ]\n.RI [ SOURCE ]")
    print(f".SH DESCRIPTION\n{escaped(DESCRIPTION)}\n.SH VERBS")
    for head, summary in entries(usage):
        if not head.startswith("-"):
            options = (shortened(option) for option, _ in entries(ask(head.split()[0], "--help")))
            print_entry(head, summary)
            print(f".br\n{escaped('Takes ' + ', '.join(options) + '.')}")
    print(".SH OPTIONS")
    for head, summary in entries(usage):
        if head.startswith("-"):
            print_entry(head, summary)
    print(f".SH EXIT STATUS\n{escaped(usage.split('Exit status: ')[1].strip())}")
    print(".SH SEE ALSO\nThe manual, in share/doc/heaplab under the installation's prefix.")


if __name__ == "__main__":
    main()
