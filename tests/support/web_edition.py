"""Serves a built web edition on loopback, and drives its pages in Chromium."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import expect

from tests.support.live_lab import PATIENCE, LiveWidget

ROOT = Path(__file__).parents[2]
# Chromium refuses what this forbids, with a console error. A route would turn off its cache.
ONLY_THIS_HOST = "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'"
SAVE_DATA = "Object.defineProperty(navigator, 'connection', {value: {saveData: true}})"


class PlainHost(SimpleHTTPRequestHandler):
    """A host that has not heard of .mjs files, and blocks all other hosts."""

    extensions_map = {".mjs": "application/octet-stream", ".js": "text/javascript"}

    def end_headers(self):
        self.send_header("Content-Security-Policy", ONLY_THIS_HOST)
        super().end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def served(site):
    """The address of the site, which is a sub-path of its host."""
    handler = partial(PlainHost, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.handle_error = lambda *_: None  # a tab that closes breaks off its downloads
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        server.shutdown()


class Reader:
    """One browser tab that can reach only the site. `problems` lists whatever went wrong in it.

    Unless told otherwise it asks to save data, so that no page starts Python for nothing.
    """

    def __init__(self, browser, url, save_data=True, **options):
        self.url, self.problems, self.requests = url, [], []
        defaults = {"viewport": {"width": 1280, "height": 900}, "reduced_motion": "reduce"}
        self.context = browser.new_context(**defaults | options)
        self.context.set_default_timeout(PATIENCE)
        if save_data:
            self.context.add_init_script(SAVE_DATA)
        self.context.on("request", lambda request: self.requests.append(request.url))
        self.context.on("response", lambda r: r.status >= 400 and self.problems.append(r.url))
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.problems.append(error.stack))
        self.page.on("console", lambda m: m.type == "error" and self.problems.append(m.text))

    def open(self, path):
        self.page.goto(self.url + path)
        if "chapters/" in path:
            self.page.wait_for_selector(".web-awake", state="attached")
        return self

    def widget(self, name):
        return LiveWidget(self.page.locator(f'.ll-widget[data-name="{name}"]').first)

    def exercise(self, name):
        return WebExercise(self.page.locator(f'.web-exercise:has([data-name="{name}"])'))

    def cell(self, root):
        return WebExercise(root)

    def python(self, function, *arguments):
        """Call a function of the bridge, in the Python that this page's own scripts use."""
        return self.page.evaluate(
            """async (call) => {
                const script = document.querySelector('script[src*="/page.js"]').src;
                return (await import(new URL("python.js", script))).call(...call);
            }""",
            [function, *arguments],
        )


class WebExercise:
    def __init__(self, root):
        self.root = root
        self.editor, self.verdict = root.locator(".cm-content"), root.locator(".web-verdict")
        self.mark = root.locator(".web-mark")

    @property
    def source(self):
        return "\n".join(self.editor.locator(".cm-line").all_text_contents())

    @property
    def values(self):
        """The text in each field, or else the chosen letter."""
        inputs = self.root.locator("[data-kind], :checked")
        return inputs.evaluate_all("inputs => inputs.map(input => input.value)")

    def type(self, source):
        self.editor.press("Control+a")
        self.root.page.keyboard.insert_text(source)

    def fill(self, *texts):
        """Fill in the fields and press Enter. Returns the status and the words of the verdict."""
        for field, text in zip(self.root.locator("[data-kind]").all(), texts, strict=True):
            field.fill(text)
        field.press("Enter")
        return self.result()

    def press(self, label):
        self.root.get_by_role("button", name=label, exact=True).click()

    def check(self, source):
        """Type an answer and press Check. Returns the status and the words of the verdict."""
        self.type(source)
        self.press("Check")
        return self.result()

    def result(self):
        expect(self.root.locator(".web-verdict[data-status]")).to_be_visible(timeout=PATIENCE)
        return self.verdict.get_attribute("data-status"), self.verdict.inner_text()
