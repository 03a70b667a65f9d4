"""Enforces which folder may include which. Takes the tree's root."""
import graphlib
import re
import sys
from pathlib import Path
from typing import Iterator

# The collector's interface, and what of the VM its users see. All other headers are private.
GC = ["gc/gc.h", "gc/handles.h", "gc/object.h"]
VM = ["toyvm/include", "toyvm/host.h"]
SURFACES = ["profapi", "base"]
AGENT = ["adapters/common", "runtimes", "profilers", "trace", *SURFACES]
HOST = ["hosts/common", "runtimes", *SURFACES]
RUN = ["lab/output", "workloads", "check", "referee", "hosts", "adapters/common", "runtimes",
       "trace", "profilers", *VM, *SURFACES]
FEATURE = ["lab/command", "lab/run", *RUN]
FEATURES = [f"lab/{name}" for name in
            ["calls", "check", "compare", "course", "explain", "heap", "list", "pauses", "record"]]

# The longest prefix of a file's path decides. Every folder may also include itself.
MAY_INCLUDE: dict[str, list[str]] = {
    "base": [],
    "gc": ["base"],
    "profapi": ["base"],
    "toyvm": [*GC, *SURFACES],
    "profilers": SURFACES,
    "referee": ["toyvm", *GC, *SURFACES],
    "check": ["referee", "profilers", *VM, *SURFACES],
    "include": ["check", "record/include", "referee", "profilers", *VM, *SURFACES],
    "trace": SURFACES,
    "runtimes": SURFACES,
    "adapters/common": ["profilers", "trace", *SURFACES],
    "record": ["adapters/common", "trace", "toyvm/include", "profilers/include", *SURFACES],
    "adapters/clr": AGENT,
    "adapters/jvm": AGENT,
    "hosts/common": SURFACES,
    "hosts/clr": HOST,
    "hosts/jvm": HOST,
    "workloads": ["referee", "profilers", *VM, *SURFACES],
    "lab/output": ["base"],
    "lab/run": ["toyvm/inspect.h", *RUN],
    "lab/command": ["lab/run", *RUN],
    **{name: FEATURE for name in FEATURES},
    "lab/explain": ["toyvm/inspect.h", *FEATURE],
    "lab/playground": ["lab/explain", *FEATURE],
    "lab/cli": [*FEATURES, *FEATURE],
}

# These are clients of the product. They may include any of it, and none of it may include them.
CLIENTS = ["bench", "examples", "tests"]

INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def within(path: str, folder: str) -> bool:
    return (path + "/").startswith(folder + "/")


def folder_of(path: str) -> str | None:
    folders = [folder for folder in MAY_INCLUDE if within(path, folder)]
    return max(folders, key=len) if folders else None


def resolve(root: Path, source: Path, name: str) -> str | None:
    """The included file's path from the root, or None for a system header."""
    public = root.glob(f"*/include/{name}") if name.startswith("heaplab/") else []
    for candidate in [*public, source.parent / name, root / name]:
        if candidate.is_file() and candidate.resolve().is_relative_to(root):
            return candidate.resolve().relative_to(root).as_posix()
    return None


def sources(root: Path) -> Iterator[Path]:
    for top in sorted(root.iterdir()):
        is_build = (top / "build.ninja").exists()
        if top.is_dir() and not is_build and top.name not in CLIENTS and top.name[0] != ".":
            yield from sorted(top.rglob("*.[ch]"))


def violations(root: Path) -> Iterator[str]:
    included: dict[str, set[str]] = {}
    for source in sources(root):
        path = source.relative_to(root).as_posix()
        folder = folder_of(path)
        if not folder:
            yield f"{path}: its folder has no rule in {Path(__file__).name}"
            continue
        for number, line in enumerate(source.read_text().splitlines(), 1):
            match = INCLUDE.match(line)
            target = resolve(root, source, match[1]) if match else None
            if not target:
                continue
            if not any(within(target, other) for other in [folder, *MAY_INCLUDE[folder]]):
                yield f"{path}:{number}: may not include {target}"
            # Real folders count here, so that a subfolder and its parent cannot form a circle.
            if Path(target).parent != Path(path).parent:
                included.setdefault(str(Path(path).parent), set()).add(str(Path(target).parent))
    try:
        graphlib.TopologicalSorter(included).prepare()
    except graphlib.CycleError as error:
        yield "these folders include one another in a circle: " + ", ".join(error.args[1])


if __name__ == "__main__":
    found = list(violations(Path(sys.argv[1] if len(sys.argv) > 1 else ".").resolve()))
    sys.exit("\n".join(found) or 0)
