"""Builds for aarch64 and 32-bit x86, and runs the results under qemu-user."""
import ast
import configparser
import functools
import json
import subprocess

from harness import BUILD, ROOT, SMALL, Case, main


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
        build = build_for(self.machine)
        qemu, *flags = emulator(build)
        return self.json(*flags, build / "heaplab", *arguments, program=qemu, **options)

    def test_the_program_gives_the_same_results(self):
        for command in (["gcstats", "server", *SMALL],
                        ["compare", "server", *SMALL, "--strategy", "side-table,sampled"],
                        ["explain", ROOT / "docs/tour.lua", "--gc", 2],
                        ["live", ROOT / "examples/compiler.hlt"]):
            with self.subTest(command[0]):
                self.assertEqual(self.emulated(*command), self.json(*command))

    def test_the_agents_find_the_same_objects_in_both_hosts(self):
        def found(run, option, agent):
            result = run("run", "server", *SMALL, option, agent, cwd=self.folder)
            self.assertEqual((result["misuse"], result["note"]), (None, None))
            recording = self.folder / "heaplab.hlt"
            types = self.json("live", recording)["types"]
            recording.unlink()
            return result["callbacks"], types

        for option, agent in (("--agentpath", "libheaplab-jvm.so=sample.interval=4k"),
                              ("--clr-profiler", "libheaplab-clr.so")):
            with self.subTest(option):
                here = found(self.json, option, BUILD / agent)
                self.assertGreater(len(here[1]), 3)
                self.assertEqual(found(self.emulated, option, build_for(self.machine) / agent),
                                 here)


main()
