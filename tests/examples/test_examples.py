import subprocess

from harness import BUILD, ROOT, Case, main


class Embed(Case):
    def test_it_keeps_every_hundredth_node(self):
        done = self.heaplab(program=BUILD / "examples/embed")
        self.assertEqual(done.stdout, f"the list sums to {sum(range(100, 100001, 100))}; "
                                      "the profiler sees 1000 objects, 24000 bytes\n")


class Lisp(Case):
    def record(self, settings):
        recording = self.folder / "shop.hlt"
        with open(ROOT / "examples/lisp/shop.lisp") as source:
            printed = subprocess.check_output(
                [BUILD / "examples/lisp", "-s", settings, "-o", recording], stdin=source)
        self.assertEqual(printed, b"(1 . welcome)\n")
        return recording

    def test_its_recording_names_the_function_and_the_variable_that_leak(self):
        recording = self.record("gc.gen0=256k")
        self.assertRegex(self.heaplab("live", recording, "--by", "site").stdout,
                         r"\n +4,000 .* greet\n")
        self.assertRegex(self.heaplab("why", recording, "--type", "Pair").stdout,
                         r"4,000 of them .*\n  root: static visitors\n")

    def test_the_referee_changes_no_byte_of_its_recording(self):
        self.assertEqual(self.record("gc.gen0=256k").read_bytes(),
                         self.record("gc.gen0=256k vm.referee=1").read_bytes())


class Table(Case):
    def test_it_follows_objects_through_a_collection(self):
        self.assertEqual(self.heaplab(program=BUILD / "examples/table").stdout,
                         "object 1 is at 0x10000\nobject 2 is at 0x10018\n"
                         "object 3 is at 0x10040\nobject 4 is at 0x10060\n"
                         "object 2 died\n"
                         "0x80018 holds object 3, of type 7 and 32 bytes\n"
                         "0x10040 holds nothing\n"
                         "120 bytes are alive\n")


main()
