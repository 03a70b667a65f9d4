"""Joins the playground's sources, its engine, its libraries and the lessons into one file.

Usage: playground_page.py OUTPUT.html ENGINE_FOLDER OUTSIDE_SOURCES LESSONS"""
import base64
import gzip
import json
import re
import sys
from pathlib import Path

from inline_page import RESULT, element, inlined

PAGE = Path(__file__).resolve().parents[1] / "lab/playground/page"
CODEMIRROR = Path("/usr/share/javascript/codemirror")
LIBRARIES = [Path("/usr/share/nodejs/d3/dist/d3.min.js"), CODEMIRROR / "lib/codemirror.js",
             CODEMIRROR / "mode/lua/lua.js", CODEMIRROR / "addon/edit/matchbrackets.js"]
MOST_BYTES = 3_000_000


def notices(outside: Path) -> dict[str, str]:
    """The licence notices of all that the page holds."""
    documents = Path("/usr/share/doc")
    files = {"heaplab": PAGE.parents[2] / "LICENSE",
             "Lua": outside / "lua/debian/copyright",
             "Jansson": outside / "jansson/LICENSE",
             "xxHash": documents / "libxxhash-dev/copyright",
             "Emscripten and its C library": documents / "emscripten/copyright",
             "D3": documents / "node-d3/copyright",
             "CodeMirror": documents / "libjs-codemirror/copyright"}
    return {name: path.read_text("utf-8") for name, path in files.items()}


def text_of(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        sys.exit(f"playground: {path} is not UTF-8")


def lessons_in(folder: Path) -> list[dict[str, str]]:
    """In name order. discussion.md may have a section for each, headed by its name."""
    files = sorted(folder.glob("*.lua"))
    if not files:
        sys.exit(f"playground: {folder} has no .lua files")
    discussion = folder / "discussion.md"
    parts = re.split(r"^## +(\S+) *\n", text_of(discussion) if discussion.exists() else "",
                     flags=re.MULTILINE)
    sections = dict(zip(parts[1::2], parts[2::2]))
    return [{"name": path.stem, "text": text_of(path),
             "discussion": sections.get(path.stem, "").strip()} for path in files]


def packed(name: str, data: bytes) -> str:
    """In base 64, no text can end the element that holds it."""
    return element("script", f' id="{name}" type="text/plain"',
                   base64.b64encode(gzip.compress(data, mtime=0)).decode())


def main() -> None:
    output, engine, outside, lessons = map(Path, sys.argv[1:])
    worker = (engine / "engine.js").read_bytes() + (PAGE / "worker.js").read_bytes()
    contents = {"lessons": lessons_in(lessons), "sandbox": text_of(PAGE.parent / "sandbox.lua"),
                "notices": notices(outside)}
    parts = [element("style", "", (CODEMIRROR / "lib/codemirror.css").read_text("utf-8")),
             packed("engine", (engine / "engine.wasm").read_bytes()), packed("worker", worker),
             packed("contents", json.dumps(contents).encode())]
    libraries = "\n".join(path.read_text("utf-8") for path in LIBRARIES)
    page = inlined(PAGE / "playground.html", libraries, set())
    data = page.replace(RESULT, "\n".join(parts)).encode()
    if len(data) > MOST_BYTES:
        sys.exit(f"playground: the page has {len(data):,} bytes, past the limit of {MOST_BYTES:,}")
    output.write_bytes(data)


if __name__ == "__main__":
    main()
