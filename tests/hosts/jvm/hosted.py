"""What the tests of the JVM host share."""
import sys
import unittest
from pathlib import Path

from harness import BUILD, Case

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1] / "adapters/jvm"))  # for java.py


def agent(name, options=None):
    path = BUILD / f"tests/hosts/jvm/lib{name}.so"
    return f"{path}={options}" if options else str(path)


needs_cpp = unittest.skipUnless(Path(agent("histogram")).exists(), "needs a C++ compiler")


def said(output):
    return [line[2:] for line in output.splitlines() if line.startswith("> ")]


def shop_lifetimes(rounds):
    """Rows of (type, size, kept) for what Shop.java allocates, with compressed pointers."""
    for i in range(rounds):
        yield "shop.Shop$Order", 24, i % 3 == 0
        yield "shop.Shop$Line", 40, i % 7 == 0
        yield "shop.Shop$Line[]", 16 + 8 * (i % 5), i % 2 == 0


@unittest.skipUnless(Path(agent("faults")).exists(), "needs a JDK's headers")
class HostCase(Case):
    def heaplab(self, *arguments, **options):
        return super().heaplab(*arguments, cwd=self.folder, timeout=300, **options)

    def shop(self, rounds):
        rows = [f"{name},{size},{'' if kept else number}"
                for number, (name, size, kept) in enumerate(shop_lifetimes(rounds), 1)]
        return self.write("shop.csv", "\n".join(["type,size,dies_at", *rows]))
