"""A headless browser, used as a reader uses it: with real keys and a real mouse. chromium.py and
firefox.py each supply the few calls that depend on the protocol. Neither needs a driver or a
library, and neither reaches the network."""
import abc
import atexit
import base64
import json
import shutil
import tempfile
import time
from pathlib import Path

DESKTOP, PHONE = (1248, 900), (390, 844)
PATIENCE = 120  # seconds


class Browser(abc.ABC):
    PROGRAMS = []  # its names on the PATH

    @classmethod
    def program(cls):
        return next(filter(None, map(shutil.which, cls.PROGRAMS)), None)

    def __init__(self):
        self.home = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.downloads = Path(self.home.name) / "downloads"
        self.downloads.mkdir()
        self.sent, self.events, self.media = 0, [], None
        self.process = self.start()
        atexit.register(self.close)
        self.connect()

    def close(self):
        self.process.terminate()
        self.process.wait(PATIENCE)
        self.home.cleanup()

    # ---- What each browser supplies ----

    @abc.abstractmethod
    def start(self):
        """Returns its process."""

    @abc.abstractmethod
    def connect(self):
        """Takes control of a tab, and subscribes to its events."""

    @abc.abstractmethod
    def write(self, message):
        """Sends one command."""

    @abc.abstractmethod
    def read(self):
        """Waits for one reply or event."""

    @abc.abstractmethod
    def load(self, url):
        """Returns once the page has loaded. None loads the current one again."""

    @abc.abstractmethod
    def set_viewport(self, width, height):
        """In CSS pixels."""

    @abc.abstractmethod
    def set_media(self, scheme, motion):
        """Sets the reader's preferences: light or dark, and whether things may move."""

    @abc.abstractmethod
    def run_script(self, expression):
        """Awaits the expression, and returns the string that it gives."""

    @abc.abstractmethod
    def move_mouse(self, x, y, click):
        """To that point of the viewport."""

    @abc.abstractmethod
    def strike(self, chords):
        """Each chord is a list of keys, which go down in order and come up in reverse."""

    @abc.abstractmethod
    def choose_file(self, selector, path):
        """As if the reader had picked it in the dialog of that file input."""

    @abc.abstractmethod
    def capture(self, area):
        """A PNG of that part of the document, in base 64."""

    @abc.abstractmethod
    def complaints(self):
        """The uncaught errors and console messages since the page was opened."""

    @abc.abstractmethod
    def requests(self):
        """What the page has asked the network for. Chromium also lists files and blobs."""

    # ---- Both protocols are numbered commands and unnumbered events, in JSON ----

    def receive(self):
        message = json.loads(self.read())
        if "method" in message:
            self.events.append(message)
        return message

    def send(self, method, **params):
        self.sent += 1
        self.write({"id": self.sent, "method": method, "params": params})
        while (reply := self.receive()).get("id") != self.sent:
            pass
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply}")
        return reply["result"]

    def heard(self, *methods):
        return [event["params"] for event in self.events if event["method"] in methods]

    # ---- What tests call ----

    def open(self, url, scheme="light", motion=False, size=DESKTOP):
        """Returns when the page's `main` is no longer busy."""
        self.load("about:blank")  # A change after the # alone would not load the page afresh.
        self.set_viewport(*size)
        if self.media != (scheme, motion):
            self.media = scheme, motion
            self.set_media(scheme, motion)
        self.events.clear()
        self.load(url)
        self.wait_until_drawn()

    def reload(self):
        self.load(None)
        self.wait_until_drawn()

    def wait_until_drawn(self):
        self.wait_for("document.querySelector('main').ariaBusy === 'false'")

    def resize(self, size):
        """Returns a frame after the page has been told."""
        self.set_viewport(*size)
        self.wait_for(f"innerWidth === {size[0]}")
        self.evaluate("new Promise(done => requestAnimationFrame(() => "
                      "requestAnimationFrame(() => requestAnimationFrame(done))))")

    def evaluate(self, expression):
        """The expression's value as JSON would give it. A promise is awaited."""
        return json.loads(self.run_script(
            f"Promise.resolve(({expression})).then(value => JSON.stringify([value]))"))[0]

    def wait_for(self, condition):
        deadline = f"performance.now() > start + {PATIENCE * 500}"
        met = self.evaluate(f"(async (start) => {{ while (!({condition})) {{"
                            f" if ({deadline}) return false;"
                            " await new Promise(done => setTimeout(done, 10)); }"
                            " return true; })(performance.now())")
        if not met:
            raise AssertionError(f"it never came true: {condition}; {self.complaints()}")

    def each(self, selector, expression="e.textContent"):
        """The expression's value for every element `e` that the selector finds."""
        return self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(e => {expression})")

    def focused(self, expression="e.textContent"):
        """The expression's value for the element `e` that has the focus."""
        return self.evaluate(f"(e => {expression})(document.activeElement)")

    def centre_of(self, selector):
        return self.evaluate(
            "(e => { e.scrollIntoView({block: 'center', inline: 'center'});"
            " const box = e.getBoundingClientRect();"
            " return [box.x + box.width / 2, box.y + box.height / 2].map(Math.floor); })"
            f"(document.querySelector({json.dumps(selector)}))")

    def click(self, selector):
        """With the mouse, so whatever covers the element gets the click."""
        self.move_mouse(*self.centre_of(selector), click=True)

    def hover(self, selector):
        self.move_mouse(*self.centre_of(selector), click=False)

    def press(self, *keys):
        """Each is a value of `KeyboardEvent.key`, perhaps after modifiers, as in Shift+Tab."""
        self.strike([[key] if len(key) == 1 else key.split("+") for key in keys])

    def type(self, text):
        self.press(*("Enter" if letter == "\n" else letter for letter in text))

    def tab_to(self, selector, key="Tab", most=60):
        """Presses the key until an element that matches has the focus."""
        for _ in range(most):
            if self.focused(f"e.matches({json.dumps(selector)})"):
                return
            self.press(key)
        raise AssertionError(f"{most} presses of {key} do not reach {selector}")

    def download(self, action):
        """Calls `action`, and returns the file that the page then saves, which is not empty."""
        for old in self.downloads.iterdir():
            old.unlink()
        action()
        deadline = time.monotonic() + PATIENCE / 2
        while time.monotonic() < deadline:
            saved = list(self.downloads.iterdir())
            if len(saved) == 1 and saved[0].suffix not in ("", ".part", ".crdownload") and \
                    saved[0].stat().st_size:
                return saved[0]
            self.evaluate("new Promise(done => setTimeout(done, 20))")
        raise AssertionError("the page saved no file")

    def screenshot(self, path, most=2400):
        """Of the whole page, down to `most` pixels."""
        width, height = self.evaluate("[innerWidth, document.documentElement.scrollHeight]")
        area = {"x": 0, "y": 0, "width": width, "height": min(height, most)}
        Path(path).write_bytes(base64.b64decode(self.capture(area)))
