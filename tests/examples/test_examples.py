from harness import BUILD, ROOT, Case, main


class Embed(Case):
    def test_it_keeps_every_hundredth_node(self):
        done = self.heaplab(program=BUILD / "examples/embed")
        self.assertEqual(done.stdout, f"the list sums to {sum(range(100, 100001, 100))}; "
                                      "the profiler sees 1000 objects, 24000 bytes\n")

    def test_it_is_short(self):
        self.assertLess(len((ROOT / "examples/embed.c").read_text().splitlines()), 80)


main()
