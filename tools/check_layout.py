"""Enforces which folder may include which (docs/architecture.md). Takes the tree's root."""
import re
import sys
from pathlib import Path
from typing import Iterator

# The VM's other headers include the collector's.
VM_FROM_OUTSIDE = ["toyvm/include", "toyvm/host.h"]
LAB = ["lab", "adapters", "trace", "profilers", *VM_FROM_OUTSIDE, "profapi", "base"]

# The longest prefix of a file's path decides. Every folder may also include itself.
MAY_INCLUDE: dict[str, list[str]] = {
    "base": [],
    "gc": ["base"],
    "profapi": ["base"],
    "toyvm": ["gc", "profapi", "base"],
    "profilers": ["profapi", "base"],
    "trace": ["profapi", "base"],
    "adapters/common": ["profilers", "trace", "profapi", "base"],
    "adapters/clr": ["adapters/common", "profapi", "base"],
    "adapters/jvm": ["adapters/common", "profapi", "base"],
    "lab": LAB,
    "lab/explain/inspect.c": LAB + ["toyvm", "gc"],
    "lab/referee": LAB + ["toyvm", "gc"],
}

INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def within(path: str, folder: str) -> bool:
    return (path + "/").startswith(folder + "/")


def resolve(root: Path, source: Path, name: str) -> str | None:
    """The included file's path from the root, or None for a system header."""
    public = root.glob(f"*/include/{name}") if name.startswith("heaplab/") else []
    for candidate in [*public, source.parent / name, root / name]:
        if candidate.is_file() and candidate.resolve().is_relative_to(root):
            return candidate.resolve().relative_to(root).as_posix()
    return None


def allowed(source: str, target: str) -> bool:
    if within(target, "lab/cli"):
        return within(source, "lab/cli")
    folder = max((folder for folder in MAY_INCLUDE if within(source, folder)), key=len)
    return any(within(target, other) for other in [folder, *MAY_INCLUDE[folder]])


def violations(root: Path) -> Iterator[str]:
    for source in sorted({file for top in MAY_INCLUDE for file in (root / top).rglob("*.[ch]")}):
        path = source.relative_to(root).as_posix()
        for number, line in enumerate(source.read_text().splitlines(), 1):
            match = INCLUDE.match(line)
            target = resolve(root, source, match[1]) if match else None
            if target and not allowed(path, target):
                yield f"{path}:{number}: may not include {target}"


if __name__ == "__main__":
    found = list(violations(Path(sys.argv[1] if len(sys.argv) > 1 else ".").resolve()))
    sys.exit("\n".join(found) or 0)
