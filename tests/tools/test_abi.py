"""The ABI check passes additions, and a break only if it is declared."""
import shutil
import subprocess
import sys

import harness
from harness import ROOT, Case

VM, CLR = "toyvm/include/heaplab/vm.h", "profapi/include/heaplab/clr.h"
LAST_FIELD = "    uint64_t touched; /* entries of its own tables, as it reports them */\n"
COSTS, STRATEGY = "profapi/include/heaplab/profiler.h", "profapi/include/heaplab/strategy.h"
LIBRARY_BREAK = (VM, "char *cursor, *limit;", "char *limit, *cursor;")
PLUGIN_BREAK = (CLR, "MONITOR_THREADS 0x200U", "MONITOR_THREADS 0x400U")
NEW_SONAME = ("packaging/meson.build", "soversion: 0", "soversion: 9")
NEW_PLUGIN_ABI = ("profapi/include/heaplab/plugin.h", "HL_PLUGIN_ABI 1", "HL_PLUGIN_ABI 9")


class Abi(Case):
    def check(self, *edits, store=False, changelog=""):
        self.write("CHANGELOG.md", changelog)
        for folder in [ROOT / "include", ROOT / "packaging", *ROOT.glob("*/include")]:
            shutil.copytree(folder, self.folder / folder.relative_to(ROOT), dirs_exist_ok=True)
        for path, old, new in edits:
            text = (self.folder / path).read_text()
            self.assertIn(old, text)
            (self.folder / path).write_text(text.replace(old, new, 1))
        done = subprocess.run([sys.executable, ROOT / "tools/check_abi.py", self.folder,
                               *(["--store"] if store else [])], capture_output=True, text=True)
        self.assertEqual(done.returncode != 0, bool(done.stderr))
        return done.stderr

    def test_the_headers_do_not_break_the_last_release(self):
        self.assertEqual(self.check(), "")

    def test_additions_pass(self):
        for edit in [(COSTS, LAST_FIELD, LAST_FIELD + "uint64_t more;"),
                     (VM, "/* ---- The VM ---- */", "HL_API int hl_more(void);"),
                     (VM, "HL_REASON_STRESS ", "HL_REASON_STRESS, HL_REASON_MORE "),
                     (STRATEGY, "struct hl_strategy {",
                      "#define HL_MORE UINT64_C(256)\nstruct hl_strategy {")]:
            with self.subTest(edit):
                self.assertEqual(self.check(edit), "")

    def test_a_break_needs_a_new_soname_that_the_changelog_names(self):
        self.assertIn("go to libheaplab.so.1,", self.check(LIBRARY_BREAK, NEW_SONAME))
        self.assertIn("This breaks", self.check(LIBRARY_BREAK, changelog="libheaplab.so.0"))
        self.assertEqual(self.check(LIBRARY_BREAK, NEW_SONAME, changelog="libheaplab.so.9"), "")

    def test_one_that_plug_ins_can_see_needs_a_new_plug_in_abi_too(self):
        changelog = "libheaplab.so.9 and plug-in ABI 9"
        for edit in [PLUGIN_BREAK, (STRATEGY, "    double share;", "    uint64_t share;")]:
            self.assertIn("go to plug-in ABI 2,", self.check(edit, NEW_SONAME, changelog=changelog))
            self.assertEqual(self.check(edit, NEW_SONAME, NEW_PLUGIN_ABI, changelog=changelog), "")

    def test_a_break_cannot_be_stored(self):
        for edits in [
                [(VM, "HL_API void hl_vm_destroy(hl_vm *vm);", "")],
                [(VM, "hl_leave(hl_thread *thread)", "hl_leave(hl_thread *thread, int more)")],
                [LIBRARY_BREAK],
                [(VM, "uint64_t header, size, extent;", "uint64_t header, size, extent, more;")],
                [(VM, "HL_GEN0, HL_GEN1", "HL_GEN1, HL_GEN0")],
                [PLUGIN_BREAK],
                [(COSTS, LAST_FIELD, LAST_FIELD + "uint64_t more;"),
                 (COSTS, "uint64_t callbacks;", "double callbacks;")]]:
            with self.subTest(edits):
                self.assertIn("This breaks", self.check(*edits, store=True))


harness.main()
