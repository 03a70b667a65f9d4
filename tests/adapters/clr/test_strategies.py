"""The other strategies that .NET can host."""
import harness
from csharp import SERVER, DotnetCase, environment, scene
from harness import settings


class Strategies(DotnetCase):
    def test_each_agrees_with_the_runtime_under_server_gc(self):
        for strategy, *options in [
                ["side-sorted"], ["side-hash"], ["side-shadow"], ["weak-handle"], ["header-id"],
                ["side-table", *settings(track_fraction=0.1)],
                ["priority", *settings(sample_interval="100k", sample_queue=16)],
                ["old-object", *settings(sample_interval="100k", sample_queue=16)]]:
            with self.subTest(strategy):
                done = self.record(scene("storm 4000"), "--verify", "--strategy", strategy,
                                   *options, env=environment(SERVER, DOTNET_GCgen0size="400000"))
                self.assertGreater(self.agreed(done), 50)

    def test_exact_ones_count_what_was_kept(self):
        for strategy in ["snapshot", "weak-handle", "header-id"]:
            with self.subTest(strategy):
                self.record(scene("keep 12344"), "--strategy", strategy)
                self.assertEqual(self.orders(), 12344)

    def test_a_plug_in_is_loaded_by_the_agent_with_its_settings(self):
        plugin = ["--verify", "--plugin", harness.BUILD / "examples/gallery/end-included.so"]
        done = self.record(scene("keep 1000"), *plugin, *settings(gallery_fixed=1))
        self.assertEqual(self.orders(), 1000)
        self.assertGreater(self.agreed(done), 1000)
        self.record(scene("keep 1000"), *plugin, status=1)

    def test_a_tag_cannot_be_made_to_take_room(self):
        done = self.record(scene("keep 1"), "--strategy", "header-id", *settings(tag_bytes=8),
                           status=2)
        self.assertIn("cannot widen a real runtime's objects", done.stderr)

    def test_header_free_is_refused_with_the_reason(self):
        done = self.record(scene("keep 1"), "--strategy", "header-free", status=2)
        self.assertIn(".NET does not report an object's death", done.stderr)

    def test_jvmti_tags_are_refused_with_the_reason(self):
        done = self.record(scene("keep 1"), "--strategy", "jvmti-tag", status=2)
        self.assertIn("JVMTI", done.stderr)


harness.main()
