"""Compares the public headers with the last release's, as packaging/abi.xml describes them.
Additions pass. A break passes only with a new soname, a new plug-in ABI if plug-ins can see it, and
a changelog that names them. --store replaces the description, and is for making a release.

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
    (r"^HL_API[^(;]*\b(\w+)[(;]", "__typeof__({0}) *{1}function_{0};"),
    (r"^(?:typedef )?struct (hl_\w+) {", "struct {0} *{1}struct_{0};"),
    (r"^(?:typedef )?enum (hl_\w+) {", "enum {0} {1}enum_{0};"),
    (r"^(?:#define|enum {) (HL_\w+)[ \\\n=]+(?:\d|UINT)",
     "enum {0}_ {{ {0}_is = {0} }} {1}of_{0};"),
]
ABI_CHANGED = 4  # a bit of abidiff's exit status
PLUGIN = "plugin_"
PLUGIN_HEADERS = ["allocator", "clr", "jvmti", "plugin", "setting", "status", "strategy"]
PLUGIN_ABI = ".//enumerator[@name='HL_PLUGIN_ABI_is']"


def variables(root: Path) -> str:
    """C source. Those for declarations that a plug-in sees have names that start with PLUGIN."""
    lines = ["#include <heaplab/heaplab.h>"]
    for header in sorted(root.glob("*/include/heaplab/*.h")) + [root / "include/heaplab/heaplab.h"]:
        prefix = PLUGIN if header.stem in PLUGIN_HEADERS else ""
        lines += [template.format(name, prefix) for pattern, template in DECLARATIONS
                  for name in re.findall(pattern, header.read_text(), re.MULTILINE)]
    return "\n".join(lines) + "\n"


def describe(root: Path, folder: Path) -> Path:
    folders = [root / "include", *sorted(root.glob("*/include"))]
    [version] = re.findall(r"soversion: (\d+)", (root / "packaging/meson.build").read_text())
    (folder / "abi.c").write_text(variables(root))
    subprocess.run(["gcc", "-g", "-shared", "-fPIC", f"-Wl,-soname,libheaplab.so.{version}",
                    "abi.c", "-o", "abi.so", *(f"-I{path}" for path in folders)],
                   cwd=folder, check=True)
    subprocess.run(["abidw", "--no-show-locs", "--no-corpus-path", "--no-comp-dir-path",
                    "--no-elf-needed", "--type-id-style", "hash", "--out-file", "abi.xml",
                    "abi.so"], cwd=folder, check=True)
    return folder / "abi.xml"


def versions(description: Path) -> tuple[int, int]:
    """The soname's number and the plug-in ABI."""
    corpus = ElementTree.parse(description).getroot()
    return (int(corpus.attrib["soname"].rpartition(".")[2]),
            int(corpus.findall(PLUGIN_ABI)[0].attrib["value"]))


def without_growth(current: Path, stored: Path) -> Path:
    """Cuts each struct that starts with its size back to what it was, and so the plug-in ABI."""
    sizes = {struct.get("name"): struct.get("size-in-bits")
             for struct in ElementTree.parse(stored).iter("class-decl")}
    tree = ElementTree.parse(current)
    tree.findall(PLUGIN_ABI)[0].set("value", str(versions(stored)[1]))
    for struct in tree.iter("class-decl"):
        size = sizes.get(struct.get("name"))
        if size and struct.findall("data-member[@layout-offset-in-bits='0']/*[@name='size']"):
            for member in struct.findall("data-member"):
                if int(member.attrib["layout-offset-in-bits"]) >= int(size):
                    struct.remove(member)
            struct.set("size-in-bits", str(min(int(size), int(struct.attrib["size-in-bits"]))))
    tree.write(current.with_name("cut.xml"))
    return current.with_name("cut.xml")


def objection(root: Path, stored: Path, current: Path) -> str | None:
    done = subprocess.run(["abidiff", "--no-added-syms", "--ignore-soname", "--redundant", stored,
                           without_growth(current, stored)], capture_output=True, text=True)
    if done.returncode == 0:
        return None
    if not done.returncode & ABI_CHANGED:
        return f"abidiff failed: {done.stderr}"
    (old_soname, old_plugin_abi), (soname, plugin_abi) = versions(stored), versions(current)
    changelog = root / "CHANGELOG.md"
    changes = " ".join(changelog.read_text().split()) if changelog.exists() else ""
    needs = []
    if soname <= old_soname or f"libheaplab.so.{soname}" not in changes:
        needs.append(f"libheaplab.so.{old_soname + 1}")
    breaks_plugins = re.search(rf"\b{PLUGIN}", done.stdout)
    if breaks_plugins and (plugin_abi <= old_plugin_abi
                           or f"plug-in ABI {plugin_abi}" not in changes):
        needs.append(f"plug-in ABI {old_plugin_abi + 1}")
    if not needs:
        return None
    return (f"{done.stdout}\nThis breaks binaries built for the last release. If users gain by it, "
            f"go to {' and '.join(needs)}, and say so in CHANGELOG.md with the upgrade step.")


def main() -> str | None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", action="store_true")
    parser.add_argument("root", nargs="?", type=Path, default=Path(__file__).parents[1])
    options = parser.parse_args()
    stored = options.root / "packaging/abi.xml"
    with tempfile.TemporaryDirectory() as folder:
        current = describe(options.root.resolve(), Path(folder))
        if stored.exists() and (message := objection(options.root, stored, current)):
            return message
        if options.store:
            shutil.copy(current, stored)
    return None


if __name__ == "__main__":
    sys.exit(main())
