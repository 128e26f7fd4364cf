#!/usr/bin/env python3
"""Tries the page in headless Chromium, through chromedriver.

    tests/browser.py BINARY [FOLDER]

With a folder, also saves a screenshot of each view there: wide and narrow, light and dark.
"""
import base64
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import unittest
import urllib.parse
import urllib.request
from pathlib import Path

BINARY, *SHOTS = sys.argv[1:]
SAMPLES = Path(__file__).resolve().parent.parent / "samples"
HOSTILE = {"home": "<img src=x onerror=document.title='ran'>", "away": "Brent",
           "text": "The floodlights failed. <script>document.title='ran'</script> Play went on."}
VIEWS = {"home": "", "events": "Harwick shots", "ranking": "top 5 scorers", "player": "O'Keane", "team": "Harwick Town",
         "match": "Portugal v Serbia", "passages": "supporters booed", "ambiguous": "did Holt score", "mistake": "minuet:3"}
TAB, ENTER = "\ue004", "\ue007"
LOCAL = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def until(condition):
    for _ in range(200):
        try:
            if found := condition():
                return found
        except OSError:
            pass
        time.sleep(0.05)
    raise AssertionError("it never happened")


class Page(unittest.TestCase):
    @classmethod
    def start(cls, *command):
        process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        cls.addClassCleanup(process.communicate)
        cls.addClassCleanup(process.kill)
        return process

    @classmethod
    def setUpClass(cls):
        folder = cls.enterClassContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        Path(folder, "hostile.json").write_text(json.dumps(HOSTILE))
        archive = ["--index", f"{folder}/index"]
        subprocess.run([BINARY, "index", *archive, SAMPLES, f"{folder}/hostile.json"], check=True, capture_output=True)
        cls.site = cls.start(BINARY, "serve", *archive, "--port", "0").stdout.readline().split()[1]
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        cls.start("chromedriver", f"--port={port}", "--silent")
        cls.driver = f"http://127.0.0.1:{port}"
        until(lambda: cls.call("/status", method="GET"))
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
                 "--disable-component-update", "--disable-sync", f"--user-data-dir={folder}/profile"]
        flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
        options = {"goog:chromeOptions": {"binary": shutil.which("chromium"), "args": flags}}
        cls.driver += "/session/" + cls.call("/session", capabilities={"alwaysMatch": options})["sessionId"]
        cls.addClassCleanup(cls.call, "", method="DELETE")

    @classmethod
    def call(cls, path, method="POST", **body):
        data = json.dumps(body).encode() if method == "POST" else None
        return json.load(LOCAL.open(urllib.request.Request(cls.driver + path, data, method=method), timeout=120))["value"]

    def ask(self, question):
        self.call("/url", url=f"{self.site}?{urllib.parse.urlencode({'q': question})}")

    def read(self, expression):
        return self.call("/execute/sync", script=f"return {expression}", args=[])

    def text(self, selector):
        return self.read(f"document.querySelector({selector!r})?.textContent")

    def press(self, keys):
        strokes = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self.call("/actions", actions=[{"type": "key", "id": "keys", "actions": strokes}])

    def test_the_keyboard_alone_gets_from_a_question_to_its_quote_in_the_report(self):
        self.ask("")
        self.press("goals by Tad")
        until(lambda: self.read("document.querySelector('#names option')?.value") == "goals by Dusan Tadic")
        self.press("ic" + ENTER)
        until(lambda: "Dusan Tadic" in self.text("h1"))
        until(lambda: self.press(TAB) or self.read("document.activeElement.matches('cite a')"))
        self.press(ENTER)
        self.assertIn("Tadic equalised", until(lambda: self.text("article mark#quote")))

    def test_a_script_in_a_report_stays_text(self):
        self.ask("floodlights")
        for follow in ("cite a", "h1 a", None):
            self.assertIn("<img src=x", self.text("main"))
            self.assertEqual(self.read("document.querySelectorAll('main script, main img').length"), 0)
            self.assertNotEqual(self.read("document.title"), "ran")
            if follow:
                self.assertIn("<script>", self.text("main"))
                self.call("/url", url=self.read(f"document.querySelector({follow!r}).href"))

    def test_pictures_and_filters(self):
        self.ask("Harwick shots")
        self.assertEqual(self.read("[...document.querySelectorAll('figcaption')].map(e => e.textContent)"), ["By minute", "Shots by zone"])
        self.call("/url", url=self.read("document.querySelector('.facets a').href"))
        self.assertIn("4 goals", self.text("h1"))
        self.ask("Portugal v Serbia")
        self.assertEqual(self.read("document.querySelectorAll('.timeline .yellow_card').length"), 7)

    def test_every_view_fits_a_phone_in_light_and_dark_and_loads_nothing_from_elsewhere(self):
        papers = set()
        for width, scheme in ((360, "dark"), (1100, "light")):
            self.call("/goog/cdp/execute", cmd="Emulation.setEmulatedMedia", params={"features": [{"name": "prefers-color-scheme", "value": scheme}]})
            self.call("/goog/cdp/execute", cmd="Emulation.setDeviceMetricsOverride", params={"width": width, "height": 820, "deviceScaleFactor": 1, "mobile": False})
            for name, question in VIEWS.items():
                self.ask(question)
                self.assertLessEqual(self.read("document.documentElement.scrollWidth"), width, name)
                loaded = self.read("performance.getEntriesByType('resource').map(e => e.name)")
                self.assertTrue(loaded and all(url.startswith(self.site) for url in loaded), loaded)
                papers.add(self.read("getComputedStyle(document.body).backgroundColor"))
                for folder in SHOTS:
                    Path(folder, f"{name}-{scheme}.png").write_bytes(base64.b64decode(self.call("/screenshot", method="GET")))
        self.assertEqual(len(papers), 2)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
