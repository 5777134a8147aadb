"""Firefox, driven over WebDriver BiDi. Playwright drives only a build of its own."""

import json
import shutil
import subprocess
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from tests.support.studio import PATIENCE_S, wait_until

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
CONTROL, ENTER = "\ue009", "\ue007"
_PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "media.navigator.streams.fake": True,
    "media.navigator.permission.disabled": True,
    "fission.autostart": False,
    "dom.ipc.processPrelaunch.enabled": False,
}


class Tab:
    def __init__(self, socket):
        self._socket, self._ids, self.faults = socket, count(), []
        self._call("session.new", capabilities={"alwaysMatch": {"unhandledPromptBehavior": "accept"}})
        self._call("session.subscribe", events=["log.entryAdded"])
        # In the first tab, the address bar keeps the focus, and a page without it gets no change events.
        self.context = self._call("browsingContext.create", type="tab")["context"]
        self._call("browsingContext.activate", context=self.context)

    def _call(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(PATIENCE_S)))["type"] == "event":
            if message["params"]["level"] == "error":
                self.faults.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def take_faults(self):
        """The errors logged since the last call. They arrive only while an answer is awaited."""
        self.wait_for("true")
        faults, self.faults = self.faults, []
        return faults

    def go(self, address):
        for url in ("about:blank", address):
            self._call("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def wait_for(self, expression):
        """Its first value that is true, as BiDi describes it."""

        def value():
            target = {"context": self.context}
            answer = self._call(
                "script.evaluate", expression=f"({expression}) || null", target=target, awaitPromise=True
            )
            return answer["type"] == "success" and answer["result"]["type"] != "null" and answer["result"]

        return wait_until(value)

    def find(self, selector, text=""):
        matches = f"(one) => one.checkVisibility() && !one.disabled && one.textContent.includes({json.dumps(text)})"
        return self.wait_for(f"[...document.querySelectorAll({json.dumps(selector)})].find({matches})")

    def click(self, selector, text=""):
        origin = {"type": "element", "element": {"sharedId": self.find(selector, text)["sharedId"]}}
        steps = [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}]
        self._act("pointer", steps + [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")])

    def type(self, text, holding=""):
        steps = [(kind, key) for key in text for kind in ("keyDown", "keyUp")]
        steps = [*(("keyDown", key) for key in holding), *steps, *(("keyUp", key) for key in holding)]
        self._act("key", [{"type": kind, "value": key} for kind, key in steps])

    def _act(self, device, steps):
        actions = [{"type": device, "id": device, "actions": steps}]
        self._call("input.performActions", context=self.context, actions=actions)


@contextmanager
def firefox(profile):
    """Its camera shows changing colours, and its microphone plays a tone."""
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in _PREFERENCES.items())
    (profile / "user.js").write_text("\n".join(lines))
    command = [FIREFOX, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            file = profile / "WebDriverBiDiServer.json"
            port = json.loads(wait_until(lambda: file.exists() and file.read_text()))["ws_port"]
            with connect(
                f"ws://127.0.0.1:{port}/session", proxy=None, open_timeout=PATIENCE_S, max_size=None
            ) as socket:
                yield Tab(socket)
        finally:
            process.terminate()
