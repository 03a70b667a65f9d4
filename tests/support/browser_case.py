"""For tests that use a page in a browser. HEAPLAB_BROWSER says which browser, and all the tests of
a process share one. If HEAPLAB_SCREENSHOTS names a folder, `look` saves pictures there."""
import functools
import os
import unittest
from pathlib import Path

from chromium import Chromium
from firefox import Firefox
from page_case import PageCase, embedded_in

BROWSER_NAME = os.environ.get("HEAPLAB_BROWSER", "chromium")
BROWSER = {"chromium": Chromium, "firefox": Firefox}[BROWSER_NAME]
UNITS = {"": 1, "B": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30, "k": 1e3, "M": 1e6, "G": 1e9,
         "ns": 1, "µs": 1e3, "ms": 1e6, "s": 1e9}

the_browser = functools.cache(BROWSER)


def amount(text):
    number, _, unit = text.partition(" ")
    return float(number.replace(",", "")) * UNITS[unit]


@unittest.skipUnless(BROWSER.program(), f"{BROWSER_NAME} is not on the PATH")
class BrowserCase(PageCase):
    """A test fails if its pages write to the console, show a broken figure or load anything."""

    def setUp(self):
        super().setUp()
        self.browser, self.url = the_browser(), None
        self.addCleanup(self.leave)

    def visit(self, url, **options):
        """Takes the options of Browser.open."""
        self.check_quiet()
        self.url = url
        self.browser.open(url, **options)

    def show(self, *arguments, status=0, place="", **options):
        """Opens the page that the command writes, and returns its JSON."""
        self.path = self.page(*arguments, status=status)
        self.visit(self.path.as_uri() + place, **options)
        self.assertEqual(len(self.browser.each("footer details")), 1, self.browser.complaints())
        return embedded_in(self.path)

    def check_quiet(self):
        if not self.url:
            return
        markup = self.browser.each("main", "e.innerHTML")[0]
        self.assertEqual(self.browser.complaints(), [])
        self.assertNotRegex(markup, r"NaN|undefined|\bnull\b|Infinity")
        itself = self.url.partition("#")[0]
        self.assertEqual([url for url in self.browser.requests()
                          if url != itself and not url.startswith(("blob:", "data:"))], [])

    def leave(self):
        if self.url:
            self.browser.evaluate("localStorage.clear()")
        self.check_quiet()

    def look(self, name):
        if folder := os.environ.get("HEAPLAB_SCREENSHOTS"):
            self.browser.screenshot(Path(folder) / f"{name}-{BROWSER_NAME}.png")

    def column(self, table, title):
        number = self.browser.each(f"#{table} th").index(title) + 1
        return self.browser.each(f"#{table} td:nth-child({number})")

    def assert_column(self, table, title, values):
        """To the three digits that are shown, or exactly if there is no unit."""
        for text, value in zip(self.column(table, title), values, strict=True):
            if value is None:
                self.assertEqual(text, "–")
            else:
                self.assertAlmostEqual(amount(text), value, delta=value * 0.005 * (" " in text))
