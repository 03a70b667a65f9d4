"""Chromium, driven through its DevTools pipe."""
import fcntl
import json
import os
import select
import subprocess

from browser import PATIENCE, Browser

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--hide-scrollbars",
         "--disable-dev-shm-usage", "--disable-smooth-scrolling", "--remote-debugging-pipe"]
MODIFIERS = {"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}
# The browser acts on a key, as in moving the focus or the caret, only if it has its Windows code.
KEY_CODES = {"Backspace": 8, "Tab": 9, "Enter": 13, "Shift": 16, "Control": 17, "Alt": 18,
             "Escape": 27, " ": 32, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36,
             "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Delete": 46,
             "Meta": 91}


class Chromium(Browser):
    PROGRAMS = ["chromium-headless-shell", "chromium"]

    def start(self):
        its_input, self.commands = os.pipe()
        self.replies, its_output = os.pipe()

        def take_pipes():  # Chromium reads descriptor 3 and writes 4.
            ends = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 5) for end in (its_input, its_output)]
            for number, end in enumerate(ends, 3):
                os.dup2(end, number)

        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        process = subprocess.Popen(
            [self.program(), *FLAGS, *as_root, f"--user-data-dir={self.home.name}/profile"],
            preexec_fn=take_pipes, close_fds=False, stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL)
        os.close(its_input)
        os.close(its_output)
        return process

    def connect(self):
        self.unread, self.session = b"", {}
        self.send("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(self.downloads))
        target = self.send("Target.createTarget", url="about:blank")
        self.session = self.send("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Runtime", "Log", "Network":
            self.send(f"{domain}.enable")
        self.send("Emulation.setFocusEmulationEnabled", enabled=True)

    def close(self):
        os.close(self.commands)  # It ends when its pipe does.
        self.process.wait(PATIENCE)
        super().close()

    def write(self, message):
        os.write(self.commands, json.dumps({**message, **self.session}).encode() + b"\0")

    def read(self):
        while b"\0" not in self.unread:
            ready = select.select([self.replies], [], [], PATIENCE)[0]
            more = os.read(self.replies, 1 << 20) if ready else b""
            if not more:
                raise RuntimeError("Chromium has stopped answering")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        return text

    def load(self, url):
        loads = len(self.heard("Page.loadEventFired"))
        if url:
            self.send("Page.navigate", url=url)
        else:
            self.send("Page.reload")
        while len(self.heard("Page.loadEventFired")) == loads:
            self.receive()

    def set_viewport(self, width, height):
        self.send("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)

    def set_media(self, scheme, motion):
        self.send("Emulation.setEmulatedMedia", features=[
            {"name": "prefers-color-scheme", "value": scheme},
            {"name": "prefers-reduced-motion", "value": "no-preference" if motion else "reduce"}])

    def result_of(self, expression):
        reply = self.send("Runtime.evaluate", expression=expression, awaitPromise=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(reply["exceptionDetails"])
        return reply["result"]

    def run_script(self, expression):
        return self.result_of(expression)["value"]

    def move_mouse(self, x, y, click):
        self.send("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)
        for kind in ["mousePressed", "mouseReleased"] * click:
            self.send("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def strike(self, chords):
        for *held, key in chords:
            code = ord(key.upper()) if len(key) == 1 and key.isascii() and key.isalnum() else 0
            event = {"key": key, "windowsVirtualKeyCode": KEY_CODES.get(key, code),
                     "modifiers": sum(MODIFIERS[each] for each in held)}
            text = "\r" if key == "Enter" else key
            writes = len(text) == 1 and set(held) <= {"Shift"}
            self.send("Input.dispatchKeyEvent", type="keyDown", text=text * writes, **event)
            self.send("Input.dispatchKeyEvent", type="keyUp", **event)

    def choose_file(self, selector, path):
        element = self.result_of(f"document.querySelector({json.dumps(selector)})")
        self.send("DOM.setFileInputFiles", files=[str(path)], objectId=element["objectId"])

    def capture(self, area):
        return self.send("Page.captureScreenshot", clip={**area, "scale": 1},
                         captureBeyondViewport=True)["data"]

    def complaints(self):
        return self.heard("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded")

    def requests(self):
        return [each["request"]["url"] for each in self.heard("Network.requestWillBeSent")]
