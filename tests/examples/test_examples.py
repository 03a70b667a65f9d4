from harness import BUILD, ROOT, Case, main


class Embed(Case):
    def test_it_keeps_every_hundredth_node(self):
        done = self.heaplab(program=BUILD / "examples/embed")
        self.assertEqual(done.stdout, f"the list sums to {sum(range(100, 100001, 100))}; "
                                      "the profiler sees 1000 objects, 24000 bytes\n")

    def test_it_is_short(self):
        self.assertLess(len((ROOT / "examples/embed.c").read_text().splitlines()), 80)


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
