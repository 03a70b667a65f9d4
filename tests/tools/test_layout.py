import sys

from harness import ROOT, Case, main


class Layout(Case):
    def check(self, source, include, status):
        for name, text in [("gc/heap.h", ""), ("gc/gc.h", ""),
                           ("toyvm/include/heaplab/vm.h", ""),
                           ("lab/command/command.h", ""), (source, f"#include {include}\n")]:
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            self.write(name, text)
        done = self.heaplab(ROOT / "tools/check_layout.py", self.folder, program=sys.executable,
                            status=status)
        (self.folder / source).unlink()
        self.assertEqual(f"{source}:1: may not include" in done.stderr, status == 1)

    def test_forbidden_includes_are_found_however_they_are_spelled(self):
        self.check("profilers/a.c", '"gc/heap.h"', 1)
        self.check("profilers/a.c", '"../gc/heap.h"', 1)
        self.check("profilers/a.c", "<heaplab/vm.h>", 1)
        self.check("lab/heap/a.c", '"gc/heap.h"', 1)
        self.check("lab/output/a.c", '"lab/command/command.h"', 1)

    def test_the_vm_s_insides_are_no_way_around_the_rule_for_gc(self):
        (self.folder / "toyvm").mkdir()
        self.write("toyvm/vm.h", '#include "gc/gc.h"\n')
        self.check("lab/heap/a.c", '"toyvm/vm.h"', 1)
        self.check("referee/a.c", '"toyvm/vm.h"', 0)

    def test_only_the_collector_s_interface_is_open(self):
        for folder in ["toyvm", "referee", "lab/explain"]:
            self.check(f"{folder}/a.c", '"gc/heap.h"', 1)

    def complaint(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            self.write(name, text)
        return self.heaplab(ROOT / "tools/check_layout.py", self.folder, program=sys.executable,
                            status=1).stderr

    def test_a_circle_is_found_even_inside_one_folder(self):
        self.assertIn("in a circle", self.complaint({"trace/a.h": '#include "trace/inner/b.h"\n',
                                                     "trace/inner/b.h": '#include "trace/a.h"\n'}))

    def test_a_feature_may_not_include_another(self):
        self.assertIn("lab/heap/a.h:1: may not include lab/calls/b.h", self.complaint(
            {"lab/heap/a.h": '#include "lab/calls/b.h"\n', "lab/calls/b.h": ""}))

    def test_a_new_folder_needs_a_rule(self):
        self.assertIn("lab/new/a.c: its folder has no rule", self.complaint({"lab/new/a.c": ""}))

    def test_allowed_includes_pass(self):
        self.check("toyvm/a.c", '"gc/gc.h"', 0)
        self.check("referee/a.c", '"gc/gc.h"', 0)
        self.check("base/a.c", "<stdio.h>", 0)


main()
