"""Drives a headless Chromium through its DevTools pipe."""

import json
import os
import select
import subprocess
import tempfile
from pathlib import Path
from typing import Any

# Only there so that a hang ends the test.
HANG_SECONDS = 180

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--disable-extensions",
         "--remote-debugging-pipe"]

KEY_CODES = {"Tab": 9, "Enter": 13, "End": 35, "Home": 36, "ArrowUp": 38, "ArrowDown": 40}

# settled() waits until the page has seen its address change, and then for any scrolling.
SETTLING = """
    let seenHash = location.hash;
    addEventListener("hashchange", () => { seenHash = location.hash; });
    async function settled() {
        do await new Promise(requestAnimationFrame); while (seenHash !== location.hash);
        await new Promise(requestAnimationFrame);
    }"""


class Browser:
    """One tab. `faults` gathers errors, dialogs, and any request beyond the page itself."""

    def start(self, program: str) -> None:
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        # Chromium's sandbox refuses to start as root.
        flags = FLAGS + ["--no-sandbox"] * (os.geteuid() == 0)
        # It reads descriptor 3 and writes descriptor 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", program, *flags,
             f"--user-data-dir={self.profile.name}"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self.process.stdin and self.process.stdout
        self.commands, self.replies = self.process.stdin, self.process.stdout
        self.unread = b""
        self.last_id = 0
        self.faults: list[object] = []
        self.is_loaded = False
        self.session: dict[str, str] = {}

        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Runtime", "Log", "Network":
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def close(self) -> None:
        self.commands.close()
        self.process.wait(HANG_SECONDS)
        self.replies.close()
        self.profile.cleanup()

    def receive(self) -> Any:
        while b"\0" not in self.unread:
            is_ready = select.select([self.replies], [], [], HANG_SECONDS)[0]
            if not (more := is_ready and os.read(self.replies.fileno(), 1 << 20)):
                raise RuntimeError("Chromium has stopped answering")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        method, details = message.get("method"), message.get("params")
        self.is_loaded |= method == "Page.loadEventFired"
        if method in ("Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening"):
            self.faults.append(details)
        if method == "Network.requestWillBeSent" and details["type"] != "Document":
            if not details["request"]["url"].startswith("data:"):
                self.faults.append(details["request"]["url"])
        return message

    def call(self, method: str, **params: Any) -> Any:
        self.last_id += 1
        command = {"id": self.last_id, "method": method, "params": params, **self.session}
        self.commands.write(json.dumps(command).encode() + b"\0")
        self.commands.flush()
        while (message := self.receive()).get("id") != self.last_id:
            pass
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]

    def evaluate(self, expression: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True,
                          awaitPromise=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(f"{expression}: {reply['result'].get('description')}")
        return reply["result"].get("value")

    def act(self, statements: str) -> None:
        self.evaluate(f"{{ {statements} }}; settled()")

    def open(self, page: Path, width: int = 1280, height: int = 800, dark: bool = False) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)
        self.call("Emulation.setEmulatedMedia", features=[
            {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}])
        self.is_loaded = False
        self.call("Page.navigate", url=page.as_uri())
        while not self.is_loaded:
            self.receive()
        self.evaluate(SETTLING)

    def go(self, address: str) -> None:
        self.act(f"location.hash = {json.dumps(address)}")

    def texts(self, selector: str) -> list[str]:
        return list(self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(e => e.textContent)"))

    def on(self, selector: str, action: str) -> None:
        self.act(f"document.querySelector({json.dumps(selector)}).{action}")

    def press(self, *keys: str) -> None:
        for key in keys:
            text = "\r" if key == "Enter" else "" if key in KEY_CODES else key
            for kind in "keyDown", "keyUp":
                self.call("Input.dispatchKeyEvent", type=kind, key=key, text=text,
                          windowsVirtualKeyCode=KEY_CODES.get(key, 0))
            self.act("")
