"""What the tests of `check` share."""
import subprocess

from harness import BUILD, ROOT, Case

HERE = BUILD / "tests/lab/check"
TAGGED = BUILD / "examples/tagged.so"
FIXED = "--set=gallery.fixed=1"

# Each wrong profiler: its kind of finding, and a pattern that its whole text report must match.
GALLERY = {
    "address-reused": ("wrong-liveness", r"died at (0x\w+).* is at \1 .*death was not reported"),
    "applied-on-arrival": ("wrong-(id|liveness)", r"MovedReferences2.*-> .*-> "),
    "array-kept": ("kept-array", r"Finished read the `lengths` of MovedReferences2"),
    "asked-in-transit": ("forbidden-call", r"GetClassFromObject was called from MovedReferences2"),
    "asked-too-early": ("forbidden-call", r"GetObjectSize2 was called from AllocationSampled"),
    "assumed-sorted": ("wrong-(id|liveness)", r"bytes at 0x.*bytes at 0x"),
    "call-in-free": ("forbidden-call", r"GetClassName was called from ObjectFree"),
    "class-outlived": ("bad-handle", r"ClassUnloadStarted.*from Shutdown.*vm\.unload=1"),
    "end-included": ("wrong-(id|liveness)", r"References2 brings.*object \d died"),
    "finalized-as-dead": ("wrong-liveness", r"> FinalizeableObjectQueued.*has lost it"),
    "finished-as-pause": ("wrong-liveness", r"has swept.* is at 0x.*Finished.*has lost it"),
    "frees-in-pause": ("wrong-liveness", r"ObjectFree, for the tag.*death was not reported"),
    "frozen-dropped": ("wrong-liveness", r"in the frozen heap; the profiler does not know it"),
    "last-batch": ("wrong-(id|liveness)", r"(MovedReferences2[^:]* brings.*){2}"),
    "lengths-32": ("wrong-(id|liveness)", r"4,294,\d{3},\d{3} bytes at.*gc\.addresses=vast"),
    "local-kept": ("bad-handle", r"GetObjectSize was called from VMDeath with a reference that"),
    "lock-across-call": ("hang", r"inside the allocation's.*hung in GarbageCollectionFinish"),
    "nesting-ignored": ("wrong-(id|liveness)", r"starts in the background.*starts, of gen0"),
    "one-bound": ("wrong-(id|liveness)", r"> object \d+ died at.*death was not reported"),
    "one-thread": ("wrong-(id|liveness)", r"MovedReferences2, on GC thread.*ranges\.threads="),
    "pairs-assumed": ("wrong-liveness", r"death was not reported.*vm\.background=1"),
    "promoted-over": ("wrong-(id|liveness)", r"died at (0x\w+).*moved to \1"),
    "promotion-assumed": ("wrong-(id|liveness)", r"(stayed at|moved to) \w+ in gen[01].*gen0"),
    "reference-leaked": ("leak", r"1 global or weak reference was still held"),
    "second-filter": ("wrong-weight", r"has weight 5\.55556, but stands for"),
    "sorted-in-place": ("wrong-(id|liveness)", r"-> (0x\w+).* bytes at 0x\w+ -> "),
    "stale-address": ("stale-address", r"GetObjectGeneration was called from GarbageCollectionF"),
    "stale-bounds": ("wrong-liveness", r"in the background.* is at 0x.*died at.*not reported"),
    "survivors-ignored": ("wrong-liveness", r"SurvivingReferences2 brings.*has lost it"),
    "unknown-object": ("crash", r"not attached yet.*SIGSEGV.* in FinalizeableObjectQueued"),
    "unweighted": ("wrong-weight", r"has weight 1, but stands for"),
    "weight-by-max": ("wrong-weight", r"has weight [\d.]+, but stands for"),
    "young-as-full": ("wrong-liveness", r"starts in the background.*starts, of gen0"),
}


def wrong(name):
    return ["--plugin", BUILD / f"examples/gallery/{name}.so"]


def gallery_sources():
    return {path.stem: path.read_text() for path in (ROOT / "examples/gallery").glob("*.c")
            if "_PLUGIN(" in path.read_text()}


class CheckCase(Case):
    def check(self, *arguments, status=0, **options):
        """The one profiler's part of the result."""
        [profiler] = self.json("check", *arguments, status=status, cwd=self.folder,
                               **options)["profilers"]
        return profiler

    def repeat(self, failure, *more):
        """Runs the printed command as a user would, in a shell."""
        return subprocess.run(" ".join([failure["command"], *more]), shell=True, cwd=self.folder,
                              capture_output=True, text=True)

    def assert_caught(self, name, *options):
        kind, pattern = GALLERY[name]
        failure = self.check(*wrong(name), *options, status=1)["failure"]
        self.assertRegex(failure["kind"], f"^{kind}$")
        self.assertLessEqual(failure["operations"], 10)
        again = self.repeat(failure)
        self.assertEqual(again.returncode, 1, again.stdout + again.stderr)
        text = " ".join(again.stdout.split())
        self.assertIn(failure["message"], text)
        self.assertRegex(text, pattern)
        twin = self.repeat(failure, FIXED)
        self.assertEqual(twin.returncode, 0, twin.stdout + twin.stderr)
