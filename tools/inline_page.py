"""Joins a page's sources and D3 into one document, and writes it as C (lab/output/html.h).

Usage: inline_page.py OUTPUT.c OUTPUT.d [PAGE.html D3.js D3_LICENCE]

Without the last three, the document is empty.
The modules are joined into one, each after those it imports, so top-level names must be unique."""
import re
import sys
from pathlib import Path

IMPORT = re.compile(r'^import \{[^}]*\} from "([^"]+)";\n', re.MULTILINE)
EXPORT = re.compile(r"^export ", re.MULTILINE)
STYLESHEET = re.compile(r'<link rel="stylesheet" href="([^"]+)">')
SCRIPT = re.compile(r'<script( type="module")? src="([^"]+)"></script>')
RESULT = "<!-- result -->"


def joined_modules(path: Path, seen: set[Path]) -> str:
    if path in seen:
        return ""
    seen.add(path)
    text = path.read_text("utf-8")
    imported = [joined_modules((path.parent / name).resolve(), seen)
                for name in IMPORT.findall(text)]
    return "".join(imported) + EXPORT.sub("", IMPORT.sub("", text))


def element(tag: str, attributes: str, text: str) -> str:
    if re.search(f"</{tag}|<!--", text, re.IGNORECASE):
        sys.exit(f"inline_page.py: a {tag} holds text that would end its element")
    return f"<{tag}{attributes}>\n{text}</{tag}>"


def inlined(page: Path, library: str, seen: set[Path]) -> str:
    def style(link: re.Match[str]) -> str:
        seen.add(page.parent / link[1])
        return element("style", "", (page.parent / link[1]).read_text("utf-8"))

    def script(tag: re.Match[str]) -> str:
        if not tag[1]:
            return element("script", "", library)
        return element("script", tag[1], joined_modules(page.parent / tag[2], seen))

    return SCRIPT.sub(script, STYLESHEET.sub(style, page.read_text("utf-8")))


def c_array(name: str, text: str) -> str:
    data = text.encode() + b"\0"
    lines = (",".join(map(str, data[at:at + 32])) for at in range(0, len(data), 32))
    return f"const unsigned char {name}[] = {{\n" + ",\n".join(lines) + "};\n"


def main() -> None:
    output, depfile, *inputs = map(Path, sys.argv[1:])
    seen: set[Path] = set()
    start = end = ""
    if inputs:
        page, d3, licence = inputs
        notice = "".join(f"// {line}\n" for line in licence.read_text("utf-8").splitlines())
        start, end = inlined(page.resolve(), notice + d3.read_text("utf-8"), seen).split(RESULT)
    output.write_text(c_array("page_start", start) + c_array("page_end", end))
    sources = (str(path).replace(" ", "\\ ") for path in sorted(seen))
    depfile.write_text(f"{output}: {' '.join(sources)}\n")


if __name__ == "__main__":
    main()
