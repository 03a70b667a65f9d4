"""From a git URL to an archive to an installation that outlives both. Builds the last commit."""
import shutil

import harness
from harness import ROOT
from installed import InstalledCase, shell


class FromSource(InstalledCase):
    def test_an_archive_of_a_clone_installs_and_needs_neither_afterwards(self):
        work, prefix = self.folder / "work", self.folder / "opt/heap lab"
        shell("git", "clone", "--depth=1", ROOT.resolve().as_uri(), work / "clone")
        shell("meson", "setup", "build", cwd=work / "clone")
        shell("meson", "dist", "-C", "build", "--no-tests", cwd=work / "clone")
        shutil.unpack_archive(next(work.glob("clone/build/meson-dist/*.tar.xz")), work)
        source = next(work.glob("heaplab-*"))
        shell("meson", "setup", "build", "--prefix", prefix, "--libdir=lib64", cwd=source)
        shell("meson", "install", "-C", "build", cwd=source)
        shutil.rmtree(work)
        self.assert_program_works(prefix)


harness.main()
