"""Labelling with the keyboard in Chromium."""

import json
import random
import shutil
import statistics
from dataclasses import dataclass

from playwright.sync_api import ConsoleMessage, Page, Request, sync_playwright

from benchmarks.peers.client import Client
from benchmarks.peers.tool import Tool

LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
BETWEEN_KEYS_MS = 200
READING_MS = (300, 400)

# Logs the time from the latest key to the first frame with another text. It is measured inside the page,
# so the driver's delay is left out, and kept in sessionStorage, since a tool may load a page for each post.
STOPWATCH = """
const log = console.log; // A page may replace it.
const shownText = () => {
  const element = document.querySelector(SELECTOR);
  return element?.checkVisibility() ? element.textContent.trim() : "";
};
addEventListener("keydown", (event) => {
  const at = performance.timeOrigin + event.timeStamp;
  sessionStorage.stopwatch = JSON.stringify({ at, text: shownText() });
}, true);
function watch() {
  const pressed = JSON.parse(sessionStorage.stopwatch ?? "null");
  const text = pressed && shownText();
  if (text && text !== pressed.text) {
    delete sessionStorage.stopwatch;
    log(`stopwatch ${performance.timeOrigin + performance.now() - pressed.at}`);
  }
  requestAnimationFrame(watch);
}
requestAnimationFrame(watch);
"""
INLINE_SCRIPTS = """
[...document.scripts].filter((script) => !script.type.includes("json")).map((script) => script.text).join("")
"""


@dataclass
class Keyboard:
    milliseconds: float
    script_bytes: int


def label_by_keyboard(tool: Tool, person: Client, labels: int) -> Keyboard:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=[LOOPBACK_ONLY]).new_page()
        for name, value in person.cookies.items():
            page.context.add_cookies([{"name": name, "value": value or "", "url": tool.url}])
        page.add_init_script(STOPWATCH.replace("SELECTOR", json.dumps(tool.text_selector)))
        script_bytes = load(tool, page, person)
        # Pauses of uneven length keep the keys out of step with the screen's frames.
        pauses = random.Random(0)
        times = []
        for _ in range(labels):
            times.append(label_one(tool, page))
            page.wait_for_timeout(pauses.uniform(*READING_MS))
    return Keyboard(statistics.median(times), script_bytes)


def load(tool: Tool, page: Page, person: Client) -> int:
    """Open the page with an empty cache, and return the bytes of script as they were sent."""
    requests: list[Request] = []
    page.on("requestfinished", lambda request: requests.append(request))
    tool.open_labelling_page(page, person)
    page.locator(tool.text_selector).first.wait_for()
    page.wait_for_timeout(1000)
    files = sum(
        request.sizes()["responseBodySize"] for request in requests if request.resource_type == "script"
    )
    return files + len(page.evaluate(INLINE_SCRIPTS).encode())


def label_one(tool: Tool, page: Page) -> float:
    """Only the last key is timed, which favours the tools that need several."""
    *first_keys, last_key = tool.keys
    for key in first_keys:
        page.keyboard.press(key)
        page.wait_for_timeout(BETWEEN_KEYS_MS)
    with page.expect_console_message(is_stopwatch) as message:
        page.keyboard.press(last_key)
    return float(message.value.text.split()[1])


def is_stopwatch(message: ConsoleMessage) -> bool:
    return message.text.startswith("stopwatch ")
