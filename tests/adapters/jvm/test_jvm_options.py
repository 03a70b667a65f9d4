"""Default answers when the JVM is started in a less usual way."""
import shutil
import zipfile

import harness
import java


class Started(java.JavaCase):
    def case(self, words, *flags):
        return self.scene(words, *flags, collector="G1", main="Cases")

    def assert_size(self, words, name, size, heap):
        self.assertNotIn("warning", self.record(self.case(words, heap), "--graph").stderr)
        sampled = self.json("live", self.recording, "--strategy", "sampled")["types"][0]
        counted = self.json("live", self.recording)["types"][0]
        self.assertEqual((sampled["type"], sampled["bytes"]), (name, size))
        self.assertEqual(counted["type"], name)
        self.assertAlmostEqual(counted["bytes"], size, delta=10_000)  # The JDK has a few too.
        self.assertEqual(self.json("why", self.recording, "--type", name)["bytes"],
                         counted["bytes"])


class Options(Started):
    def test_an_array_over_2_gib_has_its_size(self):
        self.assert_size("longs", "long[]", 2_400_000_016, "-Xmx3g")

    def test_the_gc_log_may_be_asynchronous(self):
        self.record(self.case("collect skewed collect", "-Xlog:async", "-Xmn128m"))
        rows = self.json("gcstats", self.recording)["collections"]
        self.assertEqual([row["reason"] for row in rows], ["Induced", "Induced", "Heaplab"])
        self.assertEqual([self.json("live", self.recording, "--at", at)["as_of"]["kind"]
                          for at in (1, 2, 3)], ["census"] * 3)

    def test_the_programs_own_log_keeps_its_form(self):
        done = self.record(self.case("collect", "-Xlog:gc:stdout:level"))
        self.assertRegex(done.stdout, r"(?m)^\[info\] GC\(0\) Pause Full \(System.gc\(\)\)")

    def test_a_jvm_that_exits_at_the_error_answers_from_its_last_full_collections(self):
        self.record(self.case("fill-static", "-Xmx32m", "-XX:+ExitOnOutOfMemoryError"), status=3)
        live = self.json("live", self.recording)
        self.assertEqual((live["as_of"]["kind"], live["types"][0]["type"]),
                         ("full collection", "shop.Cases$Chunk"))
        self.assertEqual(self.json("diff", self.recording)["suspects"][0]["type"],
                         "shop.Cases$Chunk")

    def test_the_program_is_named_without_its_arguments(self):
        classes = java.compiled_scenes().name
        jar = shutil.make_archive(self.folder / "my shop", "zip", classes)
        with zipfile.ZipFile(jar, "a") as archive:
            archive.writestr("META-INF/MANIFEST.MF", "Main-Class: shop.Scenes\n")
        source = self.write("One.java", "class One { public static void main(String[] a) {} }")
        arguments = self.write("arguments", f"-Dkey='open sesame' -cp {classes} shop.Scenes")
        for words, name in [(["-Dkey=open sesame", "-cp", classes, "shop.Scenes"], "shop.Scenes"),
                            ([f"@{arguments}"], "shop.Scenes"), (["-jar", jar], "my shop.zip"),
                            ([source], "One.java")]:
            self.record([self.java, *words, "property", "sesame"])
            self.assertEqual(self.json("run", self.recording)["recording"]["program"],
                             f"java {name}")


class Large(Started):
    """These need 5 GiB of memory, or link a runtime."""

    def test_arrays_whose_size_wraps_round_or_that_hold_references(self):
        self.assert_size("more-longs", "long[]", 4_320_000_016, "-Xmx5g")
        self.assert_size("references", "shop.Cases$Quote[]", 2_400_000_016, "-Xmx3g")

    def test_a_jvm_without_diagnostic_commands_has_pauses_and_says_so(self):
        # This is what jlink leaves out with that module; some JDKs have no jmods to link from.
        left_out = shutil.ignore_patterns("libmanagement_ext.so", "jmods", "src.zip", "*.jsa")
        runtime = shutil.copytree(self.home, self.folder / "runtime", ignore=left_out,
                                  ignore_dangling_symlinks=True)
        self.java = runtime / "bin/java"
        done = self.record(self.case("skewed collect"))
        self.assertIn("jdk.management", done.stderr)
        stats = self.json("gcstats", self.recording)
        self.assertEqual((stats["summary"]["induced"], stats["stalls"]), (1, None))
        self.assertEqual(self.json("diff", self.recording)["suspects"][0]["type"], "byte[]")


java.on_every_jdk(globals(), "Options", "Large")
harness.main()
