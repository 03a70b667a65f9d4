"""Installs this build, moves it to an awkward path, and uses it as others would."""
import re
import shlex
import shutil

import harness
from harness import BUILD, ROOT
from installed import InstalledCase, installation, shell

EMBED = ROOT / "examples/embed.c"
STALE_READ = ROOT / "tests/install/stale_read.c"
PROFILED = ROOT / "tests/install/profiled.c"


class Installation(InstalledCase):
    def setUp(self):
        super().setUp()
        self.prefix = installation()
        self.libraries = next(self.prefix.rglob("libheaplab.a")).parent
        self.finding = {"PKG_CONFIG_PATH": str(self.libraries / "pkgconfig"),
                        "LD_LIBRARY_PATH": str(self.libraries)}

    def flags(self, *options, package="heaplab"):
        return shlex.split(shell("pkg-config", *options, package, env=self.finding))

    def assert_embeds(self, program):
        self.assertEqual(shell(program, env=self.finding), shell(BUILD / "examples/embed"))

    def test_the_program_compares_records_and_writes_html(self):
        self.assert_program_works(self.prefix)

    def test_cc_links_either_library(self):
        program = self.folder / "embed"
        shell("cc", EMBED, "-o", program, *self.flags("--cflags", "--libs"))
        self.assertIn("libheaplab.so.0", shell("readelf", "-d", program))
        self.assert_embeds(program)
        # The library has functions of these names too.
        (self.folder / "own.c").write_text("void map_put(void) {} void heap_init(void) {}")
        shell("cc", "-static", EMBED, self.folder / "own.c", "-o", program,
              *self.flags("--static", "--cflags", "--libs"))
        self.assert_embeds(program)

    def test_cc_links_either_recording_library(self):
        program, recording = self.folder / "record", self.folder / "shop.hlt"
        for linking in [], ["--static"]:
            shell("cc", *linking, ROOT / "examples/record.c", "-o", program,
                  *self.flags(*linking, "--cflags", "--libs", package="heaplab-record"))
            shell(program, recording, env=self.finding)
            self.assertIn("300 objects of Buffer",
                          shell(self.prefix / "bin/heaplab", "why", recording, "--type=Buffer"))
            recording.unlink()

    def test_the_first_library_needs_only_libc_and_never_forks(self):
        library = self.libraries / "libheaplab.so"
        self.assertEqual([name for name in re.findall(r"NEEDED.*\[(.*)\]",
                                                      shell("readelf", "-d", library))
                          if not re.match(r"libc\.|libm\.|ld-", name)], [])
        self.assertNotRegex(shell("nm", "-D", "-u", library),
                            r"\b(fork|exit|sigaction|stdout|stderr|printf|puts)@")

    def test_cmake_finds_it(self):
        (self.folder / "CMakeLists.txt").write_text(f"""
            cmake_minimum_required(VERSION 3.16)
            project(app C)
            find_package(PkgConfig REQUIRED)
            pkg_check_modules(heaplab REQUIRED IMPORTED_TARGET heaplab)
            add_executable(app "{EMBED}")
            target_link_libraries(app PkgConfig::heaplab)""")
        shell("cmake", "-G", "Ninja", "-S", self.folder, "-B", self.folder / "b", env=self.finding)
        shell("cmake", "--build", self.folder / "b")
        self.assert_embeds(self.folder / "b/app")

    def build_example(self, name):
        project = self.prefix / "share/doc/heaplab/examples" / name
        # Meson cannot read an accent as pkg-config quotes it.
        (self.folder / "plain").symlink_to(self.prefix)
        plain = self.folder / "plain" / self.libraries.relative_to(self.prefix) / "pkgconfig"
        shell("meson", "setup", self.folder / "b", project, env={"PKG_CONFIG_PATH": str(plain)})
        shell("ninja", "-C", self.folder / "b")

    def test_the_installed_lisp_builds_and_passes(self):
        self.build_example("lisp")
        self.assertRegex(shell(self.folder / "b/test_lisp", env=self.finding), r"(?im)\bok\b")
        self.assertEqual(shell("sh", "-c", "echo '(+ 1 2)' | b/lisp", cwd=self.folder,
                               env=self.finding), "3\n")

    def assert_stale_reads_stop(self, *command):
        lines = STALE_READ.read_text().splitlines()
        self.assertEqual(shell(*command, "none", env=self.finding), "7 7\n")
        for way in "freed", "vacated", "slot":
            number = next(n for n, line in enumerate(lines, 1) if line.endswith(f"/* {way} */"))
            with self.assertRaises(AssertionError) as stop:
                shell(*command, way, env=self.finding)
            report = re.search(r"(?s)(?:READ|Invalid read) of size.*?stale_read\.c:(\d+)",
                               str(stop.exception))
            self.assertEqual(report and int(report[1]), number, stop.exception)

    def test_a_stale_read_stops_on_its_own_line_under_asan_and_valgrind(self):
        program = self.folder / "stale_read"
        shared = self.flags("--cflags", "--libs")
        static = [*self.flags("--cflags"), self.libraries / "libheaplab.a", "-lm"]
        self.finding["ASAN_OPTIONS"] = "print_legend=0:malloc_context_size=0"
        for compiler, linking in ("gcc", shared), ("clang", shared), ("gcc", static):
            shell(compiler, "-g", "-fsanitize=address", STALE_READ, "-o", program, *linking)
            self.assert_stale_reads_stop(program)
        shell("gcc", "-g", STALE_READ, "-o", program, *shared)
        self.assert_stale_reads_stop("valgrind", "-q", "--error-exitcode=1", "--leak-check=full",
                                     "--exit-on-first-error=yes", program)

    def test_a_correct_program_with_side_table_is_clean_under_valgrind(self):
        program = self.folder / "profiled"
        shell("gcc", "-g", PROFILED, "-o", program, *self.flags("--cflags", "--libs"))
        for collector in "sliding", "copying":
            self.assertEqual(shell("valgrind", "-q", "--error-exitcode=1", "--leak-check=full",
                                   program, f"vm.referee=1 gc.gen0=16k gc.collector={collector}",
                                   env=self.finding), "2\n")

    def test_the_installed_example_plugin_builds_and_passes(self):
        self.build_example("plugin")
        self.assertIn("tagged: passed", shell(self.prefix / "bin/heaplab", "check", "--plugin",
                                              self.folder / "b/tagged.so", cwd=self.folder))
        self.assertRegex(shell(self.folder / "b/test_tagged", env=self.finding), r"(?im)\bok\b")

    def test_meson_builds_it_as_a_subproject_with_nothing_optional(self):
        (self.folder / "subprojects").mkdir()
        shutil.copytree(ROOT, self.folder / "subprojects/heaplab",
                        ignore=shutil.ignore_patterns("build", "build-*", ".git"))
        shutil.copy(EMBED, self.folder)
        (self.folder / "meson.build").write_text("""project('app', 'c')
executable('app', 'embed.c', dependencies: dependency('heaplab', fallback: 'heaplab'))""")
        nothing = {"PKG_CONFIG_LIBDIR": str(self.folder / "nothing")}
        shell("meson", "setup", "b", "--force-fallback-for=heaplab", env=nothing, cwd=self.folder)
        shell("ninja", "-C", "b", "app", cwd=self.folder)
        self.assert_embeds(self.folder / "b/app")

    def test_the_umbrella_header_is_c_and_cpp_and_has_every_header(self):
        headers = self.prefix / "include/heaplab"
        self.assertEqual(set(re.findall(r"<heaplab/(.*)>", (headers / "heaplab.h").read_text())),
                         {path.name for path in headers.iterdir()} - {"heaplab.h"})
        source = self.folder / "both.c"
        source.write_text("#include <heaplab/heaplab.h>\n#include <stdio.h>\n"
                          "int main(void) { return puts(hl_version()) < 0; }\n")
        for compiler in "gcc -std=c17", "clang -std=c17", "g++ -x c++ -std=c++11", \
                "clang++ -x c++ -std=c++20":
            shell(*compiler.split(), "-Wall", "-Wextra", "-Wpedantic", "-Werror", source,
                  "-o", self.folder / "both", *self.flags("--cflags", "--libs"))
            self.assertEqual(shell(self.folder / "both", env=self.finding).split(),
                             self.flags("--modversion"))

    def symbols(self, name, *options):
        return set(shell("nm", "--defined-only", "--just-symbols", *options,
                         self.libraries / name).split()) - {"heaplab.o:", "heaplab-record.o:"}

    def test_only_public_names_are_exported(self):
        declared = {name for header in (self.prefix / "include/heaplab").iterdir()
                    for name in re.findall(r"^HL_API[^(;]*\b(hl_\w+)\(", header.read_text(), re.M)}
        recording = {"hl_record_start", "hl_record_finish"}
        for library, names in [("libheaplab", declared - recording),
                               ("libheaplab-record", recording)]:
            self.assertEqual(self.symbols(library + ".so", "-D"), names)
            self.assertEqual(self.symbols(library + ".a", "-g"), names)
        self.assertEqual(self.symbols("heaplab/libheaplab-clr.so", "-D"),
                         {"DllGetClassObject", "heaplab_query"})
        self.assertEqual(self.symbols("heaplab/libheaplab-jvm.so", "-D"),
                         {"Agent_OnLoad", "Agent_OnAttach", "heaplab_query"})

    def test_the_man_page_has_every_command_and_option(self):
        page = (self.prefix / "share/man/man1/heaplab.1").read_text().replace("\\-", "-")
        commands = re.findall(r"^  (\S+)", self.heaplab("--help").stdout, re.M)
        self.assertEqual(re.findall(r"^\.SS \\&(\S+)", page, re.M), commands)
        options = {option for command in commands for option in
                   re.findall(r"^  (\S+)", self.heaplab(command, "--help").stdout, re.M)}
        self.assertEqual({*re.findall(r"^\.B \\&(\S+)", page, re.M), "--format"}, options)

    def test_bash_completes(self):
        def offers(*words):
            words = [str(self.prefix / "bin/heaplab"), *words]
            script = ('. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1));'
                      '_heaplab "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"')
            return shell("bash", "-c", script,
                         self.prefix / "share/bash-completion/completions/heaplab", *words).split()
        self.assertEqual(offers("c"), ["compare", "check", "calls"])
        self.assertEqual(offers("record", "--ver"), ["--verify"])
        self.assertEqual(offers("compare", "--strategy", "none,side-t"), ["none,side-table"])
        self.assertEqual(offers("compare", "--set", "gc.gen0"), ["gc.gen0="])
        self.assertEqual(offers("live", "--format", "p"), ["pprof"])
        self.assertEqual(offers("check", "--format", ""), ["text", "json", "junit"])
        self.assertEqual(offers("live", "--by", "s"), ["site"])
        self.assertEqual(offers("check", "--j"), ["--jobs"])
        self.assertEqual(offers("compare", "bin"), ["binary-trees"])
        self.assertEqual(offers("record", "--", "bin"), [])


harness.main()
