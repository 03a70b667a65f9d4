"""Builds for aarch64 and 32-bit x86, and runs the results under qemu-user."""
import ast
import configparser
import functools
import json
import subprocess

from harness import BUILD, ROOT, SMALL, Case, main

SERVER = ["server", *SMALL, "--set", "gc.limit=64m"]


@functools.cache
def build_for(machine):
    subprocess.run([ROOT / "dev", "cross", machine], check=True)
    return ROOT / f"build-{machine}"


def emulator(build):
    cross_file = configparser.ConfigParser()
    cross_file.read(build / "cross.ini")
    return ast.literal_eval(cross_file["binaries"]["exe_wrapper"])


class Library:
    def test_the_librarys_tests_pass(self):
        build = build_for(self.machine)
        tests = json.loads((build / "meson-info/intro-tests.json").read_text())
        folders = ("base/", "gc/", "toyvm/", "profilers/", "referee/", "check/")
        names = [test["name"] for test in tests
                 if test["name"].startswith(folders) and test["suite"] == ["heaplab"]
                 and test["cmd"][0].startswith(str(build))]
        self.assertLessEqual({"gc/generations", "profilers/side_tables", "referee/cases"},
                             set(names))
        self.heaplab("test", "-C", build, "--no-rebuild", "--print-errorlogs", *names,
                     program="meson")

    def test_the_digests_and_answers_are_those_of_this_machine(self):
        build = build_for(self.machine)
        here = self.heaplab(program=BUILD / "tests/machines/digests").stdout.splitlines()
        qemu, *options = emulator(build)
        there = self.heaplab(*options, build / "tests/machines/digests", program=qemu)
        self.assertEqual([line for line in here if " wrong " in line], [])
        self.assertGreater(len({line.split()[-1] for line in here if " right " in line}), 300)
        self.assertEqual([pair for pair in zip(here, there.stdout.splitlines(), strict=True)
                          if pair[0] != pair[1]], [])


class I686(Library, Case):
    machine = "i686"


class Aarch64(Library, Case):
    machine = "aarch64"

    def emulated(self, *arguments, **options):
        """The .NET host maps memory at fixed, high addresses, so qemu's own limit is left off."""
        build = build_for(self.machine)
        flags = emulator(build)
        return self.json(*flags[flags.index("-L"):], build / "heaplab", *arguments,
                         program="qemu-aarch64", **options)

    def test_the_program_gives_the_same_results(self):
        for command in ["gcstats", *SERVER], ["live", ROOT / "examples/compiler.hlt"]:
            with self.subTest(command[0]):
                self.assertEqual(self.emulated(*command), self.json(*command))

    def test_strategies_and_the_agents_in_both_hosts_give_the_same_answers(self):
        def answers(run, build):
            result = run("compare", *SERVER, "--strategy", "side-table,sampled",
                         "--agentpath", build / "libheaplab-jvm.so=sample.interval=4k",
                         "--clr-profiler", build / "libheaplab-clr.so", cwd=self.folder)
            # A profiler's own memory is left out, since a mutex is larger on aarch64.
            return [[row[key] for key in ("verdict", "live_bytes", "callbacks", "checks", "misuse")]
                    for row in result["strategies"] if row["name"] != "none"]

        here = answers(self.json, BUILD)
        self.assertEqual([row[0] for row in here], ["exact", "estimate", "estimate", "exact"])
        self.assertEqual(answers(self.emulated, build_for(self.machine)), here)


main()
