"""Firefox, driven with WebDriver BiDi, which it serves on a WebSocket of the loopback interface."""
import json
import os
import socket
import subprocess
import time
from pathlib import Path

from browser import PATIENCE, Browser

PREFERENCES = {
    # With no names resolved, none of its background services reaches the network.
    "network.dns.disabled": True, "network.trr.mode": 5, "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False, "network.connectivity-service.enabled": False,
    "browser.startup.page": 0, "browser.newtabpage.enabled": False,
    "browser.download.folderList": 2, "browser.download.alwaysOpenPanel": False,
    "general.smoothScroll": False, "ui.useOverlayScrollbars": 1,
    # Each of these saves starting a process, or starting one again for every page.
    "dom.ipc.processPrelaunch.enabled": False, "dom.ipc.keepProcessesAlive.file": 1,
    "dom.ipc.keepProcessesAlive.web": 1, "fission.autostart": False,
    "extensions.webextensions.remote": False, "network.process.enabled": False,
    "layers.gpu-process.enabled": False, "gfx.webrender.software": True,
}
KEYS = {"Backspace": "\ue003", "Tab": "\ue004", "Enter": "\ue006", "Shift": "\ue008",
        "Control": "\ue009", "Alt": "\ue00a", "Escape": "\ue00c", "PageUp": "\ue00e",
        "PageDown": "\ue00f", "End": "\ue010", "Home": "\ue011", "ArrowLeft": "\ue012",
        "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015", "Delete": "\ue017",
        "Meta": "\ue03d"}


class WebSocket:
    """As much of RFC 6455 as this needs: whole text frames, masked by flipping every bit."""

    def __init__(self, host, port, path):
        self.socket = socket.create_connection((host, port), PATIENCE)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.incoming = self.socket.makefile("rb")
        self.socket.sendall(
            f"GET {path} HTTP/1.1\r\nHost: {host}:{port}\r\nUpgrade: websocket\r\n"
            "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            f"Sec-WebSocket-Key: {'A' * 22}==\r\n\r\n".encode())
        heading = list(iter(lambda: self.incoming.readline().strip(), b""))
        if b"HTTP/1.1 101 Switching Protocols" not in heading:
            raise RuntimeError(f"Firefox refused the connection: {heading}")

    def write(self, data):
        size = len(data)
        length = (bytes([0x80 | size]) if size < 126 else
                  b"\xfe" + size.to_bytes(2, "big") if size < 65536 else
                  b"\xff" + size.to_bytes(8, "big"))
        self.socket.sendall(b"\x81" + length + b"\xff" * 4 + bytes(byte ^ 0xff for byte in data))

    def read(self):
        start = self.incoming.read(2)
        if start[:1] != b"\x81":
            raise RuntimeError("Firefox has stopped answering")
        more = {126: 2, 127: 8}.get(start[1])
        return self.incoming.read(int.from_bytes(self.incoming.read(more), "big") if more
                                  else start[1])


class Firefox(Browser):
    PROGRAMS = ["firefox-esr", "firefox"]

    def start(self):
        self.profile = Path(self.home.name) / "profile"
        self.profile.mkdir()
        preferences = {**PREFERENCES, "browser.download.dir": str(self.downloads)}
        (self.profile / "user.js").write_text("".join(
            f'user_pref("{key}", {json.dumps(value)});\n' for key, value in preferences.items()))
        # BiDi cannot emulate a colour scheme, so set_media needs access to the preferences.
        return subprocess.Popen(
            [self.program(), "--headless", "--no-remote", "--profile", self.profile,
             "--remote-debugging-port=0", "--remote-allow-system-access"],
            env={**os.environ, "HOME": self.home.name, "MOZ_CRASHREPORTER_DISABLE": "1"},
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def connect(self):
        notice, deadline = self.profile / "WebDriverBiDiServer.json", time.monotonic() + PATIENCE
        while not (notice.exists() and notice.stat().st_size):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("Firefox did not start")
            time.sleep(0.05)
        server = json.loads(notice.read_text())
        self.socket = WebSocket(server["ws_host"], server["ws_port"], "/session")
        self.send("session.new", capabilities={})
        self.window = self.send("browsingContext.getTree", **{"moz:scope": "chrome"})[
            "contexts"][0]["context"]
        self.tab = self.send("browsingContext.create", type="tab")["context"]
        self.send("session.subscribe", events=["log.entryAdded", "network.beforeRequestSent"],
                  contexts=[self.tab])

    def write(self, message):
        self.socket.write(json.dumps(message).encode())

    def read(self):
        return self.socket.read()

    def load(self, url):
        if url:
            self.send("browsingContext.navigate", context=self.tab, url=url, wait="complete")
        else:
            self.send("browsingContext.reload", context=self.tab, wait="complete")

    def set_viewport(self, width, height):
        self.send("browsingContext.setViewport", context=self.tab,
                  viewport={"width": width, "height": height})

    def set_media(self, scheme, motion):
        for key, value in (("layout.css.prefers-color-scheme.content-override", scheme == "light"),
                           ("ui.prefersReducedMotion", not motion)):
            self.result_of(f"Services.prefs.setIntPref('{key}', {value:d})", self.window)

    def result_of(self, expression, context):
        reply = self.send("script.evaluate", expression=expression, awaitPromise=True,
                          target={"context": context})
        if "exceptionDetails" in reply:
            raise RuntimeError(reply["exceptionDetails"]["text"])
        return reply["result"]

    def run_script(self, expression):
        return self.result_of(expression, self.tab)["value"]

    def perform(self, device, actions):
        self.send("input.performActions", context=self.tab,
                  actions=[{"type": device, "id": device, "actions": actions}])

    def move_mouse(self, x, y, click):
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.perform("pointer", [{"type": "pointerMove", "x": x, "y": y}, *presses * click])

    def strike(self, chords):
        self.perform("key", [{"type": kind, "value": KEYS.get(key, key)} for chord in chords
                             for kind, keys in (("keyDown", chord), ("keyUp", chord[::-1]))
                             for key in keys])

    def choose_file(self, selector, path):
        element = self.result_of(f"document.querySelector({json.dumps(selector)})", self.tab)
        self.send("input.setFiles", context=self.tab, files=[str(path)],
                  element={"sharedId": element["sharedId"]})

    def capture(self, area):
        return self.send("browsingContext.captureScreenshot", context=self.tab, origin="document",
                         clip={"type": "box", **area})["data"]

    def complaints(self):
        return self.heard("log.entryAdded")

    def requests(self):
        return [each["request"]["url"] for each in self.heard("network.beforeRequestSent")]
