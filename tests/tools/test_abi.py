"""The ABI check tells growth from a break."""
import shutil
import subprocess
import sys

import harness
from harness import ROOT, Case

VM, CLR = "toyvm/include/heaplab/vm.h", "profapi/include/heaplab/clr.h"
LAST_FIELD = "    uint64_t touched; /* entries of its own tables, as it reports them */\n"
COSTS = "profapi/include/heaplab/profiler.h"


class Abi(Case):
    def check(self, *edits, store=False):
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

    def test_the_stored_description_is_current(self):
        self.assertEqual(self.check(), "")

    def test_growth_must_be_stored_and_may_be(self):
        for edit in [(COSTS, LAST_FIELD, LAST_FIELD + "uint64_t more;"),
                     (VM, "/* ---- The VM ---- */", "HL_API int hl_more(void);"),
                     (VM, "HL_REASON_STRESS ", "HL_REASON_STRESS, HL_REASON_MORE ")]:
            with self.subTest(edit):
                self.assertIn("has grown", self.check(edit))
                self.assertEqual(self.check(edit, store=True), "")

    def test_a_break_cannot_be_stored(self):
        for edits in [
                [(VM, "HL_API void hl_vm_destroy(hl_vm *vm);", "")],
                [(VM, "hl_leave(hl_thread *thread)", "hl_leave(hl_thread *thread, int more)")],
                [(VM, "char *cursor, *limit;", "char *limit, *cursor;")],
                [(VM, "uint64_t header, size, extent;", "uint64_t header, size, extent, more;")],
                [(VM, "HL_GEN0, HL_GEN1", "HL_GEN1, HL_GEN0")],
                [(CLR, "MONITOR_THREADS 0x200U", "MONITOR_THREADS 0x400U")],
                [(COSTS, LAST_FIELD, LAST_FIELD + "uint64_t more;"),
                 (COSTS, "uint64_t callbacks;", "double callbacks;")]]:
            with self.subTest(edits):
                self.assertIn("This breaks", self.check(*edits, store=True))


harness.main()
