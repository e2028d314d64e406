"""Drives the installed Chromium and Firefox through WebDriver BiDi, the standard protocol that both speak.

Firefox serves it itself, and Chromium through chromedriver. Clicks, taps and keys go in as real input.
"""

import base64
import itertools
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from websockets.sync.client import connect

BROWSERS = ("chromium", "firefox")
# Only a failing test waits this long.
PATIENCE = 60
KEYS = {"Enter": "\ue007", "Tab": "\ue004", "Escape": "\ue00c", "PageDown": "\ue00f", "End": "\ue010", "Home": "\ue011"}
KEYS |= {"Left": "\ue012", "Up": "\ue013", "Right": "\ue014", "Down": "\ue015", "Control": "\ue009"}
_CHROMIUM_FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--disable-dev-shm-usage"),
    "--host-resolver-rules=MAP * ~NOTFOUND",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]
# Under remote control Firefox turns off its updates and telemetry by itself.
_FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "browser.download.alwaysOpenPanel": False,
    "browser.download.folderList": 2,
    "dom.ipc.processPrelaunch.enabled": False,
}


def wait_for(read, wanted=bool):
    """What `read` gives, once it equals `wanted`, or satisfies it if that is a function."""
    deadline = time.monotonic() + PATIENCE
    while True:
        value = read()
        if wanted(value) if callable(wanted) else value == wanted:
            return value
        assert time.monotonic() < deadline, f"wanted {wanted!r}, and still got {value!r}"
        time.sleep(0.03)


def _program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    assert found, f"the browser tests need {names[0]} on PATH"
    return found


@contextmanager
def launched(name):
    """A headless browser, which ends with the block."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder, capabilities = Path(scratch), {}
        # Set by each browser's own preferences, because Firefox 140 lacks BiDi's command for it.
        downloads = folder / "downloads"
        downloads.mkdir()
        if name == "firefox":
            preferences = _FIREFOX_PREFERENCES | {"browser.download.dir": str(downloads)}
            lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in preferences.items())
            (folder / "user.js").write_text("".join(lines))
            command = [_program("firefox-esr", "firefox"), "--headless", "--no-remote", "--profile", folder]
            command += ["--remote-debugging-port=0"]
        else:
            command = [_program("chromedriver"), "--port=0"]
            preferences = {
                "download.default_directory": str(downloads),
                "profile.default_content_setting_values.automatic_downloads": 1,
            }
            options = {"binary": _program("chromium"), "args": _CHROMIUM_FLAGS, "prefs": preferences}
            capabilities = {"goog:chromeOptions": options}
        log, environment = folder / "log", {**os.environ, "HOME": scratch, "TMPDIR": scratch}
        with log.open("w") as stream:
            process = subprocess.Popen(command, stdout=stream, stderr=stream, env=environment, start_new_session=True)
        try:
            announcement = re.compile(r"(?:successfully on port |listening on ws://[\w.]+:)(\d+)\D")
            port = announcement.search(wait_for(log.read_text, announcement.search))[1]
            address = f"ws://127.0.0.1:{port}/session"
            with connect(address, max_size=None, proxy=None, ping_interval=None, open_timeout=PATIENCE) as socket:
                browser = Browser(socket, capabilities, downloads)
                yield browser
                browser.send("browser.close")
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


class Browser:
    """One session. `complaints` collects console messages, script errors, pop-ups and requests beyond files."""

    def __init__(self, socket, capabilities, downloads):
        self._socket, self._numbers = socket, itertools.count(1)
        self.downloads, self.complaints = downloads, []
        self.version = self.send("session.new", capabilities={"alwaysMatch": capabilities})["capabilities"][
            "browserVersion"
        ]
        events = ["log.entryAdded", "browsingContext.userPromptOpened", "network.beforeRequestSent"]
        self.send("session.subscribe", events=events)

    def send(self, method, **parameters):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
        while (message := json.loads(self._socket.recv(PATIENCE))).get("id") != number:
            event = message.get("params", {})
            if "request" not in event or re.match("https?:", event["request"]["url"]):
                self.complaints.append(event)
        assert message["type"] == "success", f"{method}: {message['error']}: {message['message']}"
        return message["result"]

    @contextmanager
    def tab(self, url, width=1280, height=800):
        context = self.send("browsingContext.create", type="tab")["context"]
        try:
            page = Page(self, context)
            page.send("browsingContext.setViewport", viewport={"width": width, "height": height})
            page.go(url)
            yield page
        finally:
            self.send("browsingContext.close", context=context)


class Page:
    """A tab. Elements are named by a CSS selector and, if need be, by their text."""

    _FIND = (
        "[...document.querySelectorAll(selector)].find((e) => e.checkVisibility() && (!text || e.textContent === text))"
    )

    def __init__(self, browser, context):
        self._browser, self._context = browser, context

    def send(self, method, **parameters):
        return self._browser.send(method, context=self._context, **parameters)

    def go(self, url):
        self.send("browsingContext.navigate", url=url, wait="complete")

    def reload(self):
        self.send("browsingContext.reload", wait="complete")

    def travel(self, steps):
        """Back, if negative, or Forward."""
        before = self.url

        def arrived():
            # Between two documents there is none to ask.
            with suppress(AssertionError):
                return self.url != before

        self.send("browsingContext.traverseHistory", delta=steps)
        wait_for(arrived)

    @property
    def url(self):
        return self.evaluate("location.href")

    def evaluate(self, expression, **variables):
        """The value of a JavaScript expression, as far as JSON can hold it."""
        constants = "".join(f"const {name} = {json.dumps(value)};" for name, value in variables.items())
        code = f"(async () => {{ {constants} return JSON.stringify(await ({expression}) ?? null); }})()"
        target = {"context": self._context}
        answer = self._browser.send("script.evaluate", expression=code, target=target, awaitPromise=True)
        assert answer["type"] == "success", answer["exceptionDetails"]["text"]
        return json.loads(answer["result"]["value"])

    def each(self, selector, expression):
        """The expression's value for each matching element `e`."""
        return self.evaluate(f"[...document.querySelectorAll(selector)].map((e) => {expression})", selector=selector)

    def texts(self, selector):
        """The text of each matching element that is shown."""
        found = self.each(selector, "e.checkVisibility() ? e.innerText ?? e.textContent : null")
        return [" ".join(text.split()) for text in found if text is not None]

    def text(self, selector):
        """The text of the first such element, once there is one."""
        return wait_for(lambda: self.texts(selector))[0]

    def settle(self):
        """Wait until what the page has begun to draw is drawn."""
        self.evaluate("(async () => { for (let n = 0; n < 3; n++) await new Promise(requestAnimationFrame); })()")

    def _place(self, selector, text, across):
        reveal = f"""((e) => e && (e.scrollIntoView({{block: "nearest"}}), e.getBoundingClientRect()))({self._FIND})"""
        box = wait_for(lambda: self.evaluate(reveal, selector=selector, text=text))
        return box["x"] + across * box["width"], box["y"] + box["height"] / 2

    def click(self, selector, text="", across=0.5, **how):
        self.click_at(*self._place(selector, text, across), **how)

    def click_at(self, x, y, times=1, pointer="mouse", pause=0):
        """With `pause` milliseconds between the clicks; `pointer` may be `touch`."""
        press = [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        actions = [{"type": "pointerMove", "x": round(x), "y": round(y)}, *press]
        actions += [{"type": "pause", "duration": pause}, *press] * (times - 1)
        self._perform({"type": "pointer", "id": pointer, "parameters": {"pointerType": pointer}, "actions": actions})

    def press(self, *keys):
        """One after another: a name in KEYS, a character, or several joined by + that are held together."""
        actions = []
        for chord in keys:
            held = [KEYS.get(key, key) for key in (chord.split("+") if len(chord) > 1 else chord)]
            actions += [{"type": "keyDown", "value": key} for key in held]
            actions += [{"type": "keyUp", "value": key} for key in reversed(held)]
        self._perform({"type": "key", "id": "keyboard", "actions": actions})

    def _perform(self, source):
        self.send("input.performActions", actions=[source])
        self.send("input.releaseActions")

    def focus(self, selector, text=""):
        wait_for(lambda: self.evaluate(f"((e) => e && !e.focus())({self._FIND})", selector=selector, text=text))

    def paste(self, selector, text):
        """Replace a field's content in one edit, as pasting does."""
        self.focus(selector)
        self.evaluate("document.activeElement.select() ?? document.execCommand('insertText', false, text)", text=text)

    def choose(self, selector, label):
        """Pick from a menu. Its list opens outside the page, where no input can be sent."""
        change = """((menu) => {
            menu.value = [...menu.options].find((option) => option.text === label).value;
            menu.dispatchEvent(new Event("change", { bubbles: true }));
        })(document.querySelector(selector))"""
        self.evaluate(change, selector=selector, label=label)

    def download(self, selector, text=""):
        """The name and the content of the file that a click saves."""

        def finished():
            files = list(self._browser.downloads.iterdir())
            partial = any(file.name.startswith(".") or file.suffix in (".part", ".crdownload") for file in files)
            with suppress(FileNotFoundError):
                return None if partial else next((file for file in files if file.stat().st_size), None)

        # Chromium drops downloads beyond ten a second.
        time.sleep(0.15)
        self.click(selector, text)
        file = wait_for(finished)
        content = file.read_text(encoding="utf-8")
        file.unlink()
        return file.name, content

    def pdf(self):
        return base64.b64decode(self.send("browsingContext.print")["data"])

    def screenshot(self, path, whole_page=False):
        self.settle()
        picture = self.send("browsingContext.captureScreenshot", origin="document" if whole_page else "viewport")
        Path(path).write_bytes(base64.b64decode(picture["data"]))
