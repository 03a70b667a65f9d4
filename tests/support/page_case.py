"""For tests of `--format html`."""
import base64
import json
import re
import zlib

from harness import Case


def embedded_in(page):
    packed = re.search(r'<script id="result"[^>]*>([^<]*)</script>', page.read_text("utf-8"))[1]
    return json.loads(zlib.decompress(base64.b64decode(packed, validate=True)))


class PageCase(Case):
    def page(self, *arguments, **options):
        path = self.folder / "page.html"
        self.heaplab(*arguments, "--format", "html", "-o", path, **options)
        return path
