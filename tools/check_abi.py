"""Compares the public ABI with the stored description, and fails if they differ. With --store it
replaces that, unless the change would break a program built against it.

libabigail describes a library with one variable for each function, type and constant of the public
headers. So opaque types stay opaque, and those that no function reaches are covered too."""
import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

DECLARATIONS = [
    (r"^HL_API[^(;]*\b(\w+)[(;]", "__typeof__({0}) *function_{0};"),
    (r"^(?:typedef )?struct (hl_\w+) {", "struct {0} *struct_{0};"),
    (r"^(?:typedef )?enum (hl_\w+) {", "enum {0} enum_{0};"),
    (r"^(?:#define|enum {) (HL_\w+)[ \\\n=]+(?:\d|UINT)", "enum {0}_ {{ {0}_is = {0} }} of_{0};"),
]


def describe(root: Path, folder: Path) -> Path:
    folders = [root / "include", *sorted(root.glob("*/include"))]
    text = "".join(header.read_text() for path in folders for header in sorted(path.rglob("*.h")))
    (folder / "abi.c").write_text("#include <heaplab/heaplab.h>\n" + "".join(
        template.format(name) + "\n" for pattern, template in DECLARATIONS
        for name in re.findall(pattern, text, re.MULTILINE)))
    subprocess.run(["gcc", "-g", "-shared", "-fPIC", "abi.c", "-o", "abi.so",
                    *(f"-I{path}" for path in folders)], cwd=folder, check=True)
    subprocess.run(["abidw", "--no-show-locs", "--no-corpus-path", "--no-comp-dir-path",
                    "--no-elf-needed", "--type-id-style", "hash", "--out-file", "abi.xml",
                    "abi.so"], cwd=folder, check=True)
    return folder / "abi.xml"


def without_growth(current: Path, stored: Path) -> Path:
    """Cuts each struct that starts with its size back to what it was."""
    sizes = {struct.get("name"): struct.get("size-in-bits")
             for struct in ElementTree.parse(stored).iter("class-decl")}
    tree = ElementTree.parse(current)
    for struct in tree.iter("class-decl"):
        size = sizes.get(struct.get("name"))
        if size and struct.findall("data-member[@layout-offset-in-bits='0']/*[@name='size']"):
            for member in struct.findall("data-member"):
                if int(member.attrib["layout-offset-in-bits"]) >= int(size):
                    struct.remove(member)
            struct.set("size-in-bits", str(min(int(size), int(struct.attrib["size-in-bits"]))))
    tree.write(current.with_name("cut.xml"))
    return current.with_name("cut.xml")


def differences(stored: Path, current: Path, *options: str) -> str:
    done = subprocess.run(["abidiff", *options, stored, current], capture_output=True, text=True)
    return f"{done.stdout}{done.stderr}\n" if done.returncode else ""


def main() -> str | None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", action="store_true")
    parser.add_argument("root", nargs="?", type=Path, default=Path(__file__).parents[1])
    options = parser.parse_args()
    stored = options.root / "packaging/abi.xml"
    with tempfile.TemporaryDirectory() as folder:
        current = describe(options.root.resolve(), Path(folder))
        if stored.exists() and (breaks := differences(stored, without_growth(current, stored),
                                                      "--no-added-syms")):
            return f"{breaks}This breaks programs that were built against the public headers."
        if options.store:
            shutil.copy(current, stored)
        elif growth := differences(stored, current, "--harmless"):
            return f"{growth}The public ABI has grown; `./dev abi` stores it."
    return None


if __name__ == "__main__":
    sys.exit(main())
