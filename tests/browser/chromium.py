"""The system's Chromium, and pages in it that behave like phones on a LAN."""

import json
import os
import shutil
import socket
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.waiting import PATIENCE_SECONDS

AXE = Path(__file__).parents[2] / ".ci/node_modules/axe-core/axe.min.js"
# Not localhost, which browsers count as secure and so would hide what plain http lacks.
BOX_NAME = f"{socket.gethostname().lower().partition('.')[0]}.local"
ONLY_THE_BOX = f"--host-resolver-rules=MAP {BOX_NAME} 127.0.0.1, MAP * ~NOTFOUND"
_UNWANTED_FEATURES = [
    # Each window would load two pages for its address bar and a spare process: most of a CPU second.
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "SpareRendererForSitePerProcess",
    # This list replaces Playwright's own, so it repeats those that upset a test or call home.
    "AimEnabled",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
]
QUIET_FLAGS = [
    f"--disable-features={','.join(_UNWANTED_FEATURES)}",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
]
PHONE = {"width": 390, "height": 780}
SMALL = {"width": 360, "height": 640}
SMALLEST = {"width": 320, "height": 568}
TELEVISION = {"width": 1280, "height": 720}
# Playwright waits out the tap guard, which would add most of a second to every tap of every test.
NO_TAP_GUARD = """() => {
    const root = document.documentElement;
    new MutationObserver(() => root.removeAttribute("class")).observe(root, { attributeFilter: ["class"] });
    root.removeAttribute("class");
    let late = 1e9;
    Object.defineProperty(MouseEvent.prototype, "timeStamp", { get: () => (late += 1e4) });
}"""

# Gives each page a way to wait, a count of its unanswered requests, and a list of the toasts that it showed.
WATCHER = """{
    const [realFetch, realTimeout] = [fetch, setTimeout];
    const moment = (ms) => new Promise((resume) => realTimeout(resume, ms));
    window.until = async (condition) => {
        for (let looks = 0; !condition(); looks++) {
            if (looks > 6000) throw new Error(`waited in vain for ${condition}`);
            await moment(10);
        }
    };
    window.unanswered = 0;
    window.fetch = async (path, options) => {
        if (/api.(view|clock|camera|jobs)/.test(path)) return realFetch(path, options);
        unanswered++;
        try {
            const response = await realFetch(path, options);
            const body = await response.blob();
            const text = await body.text();
            return Object.assign(response, { blob: async () => body, json: async () => JSON.parse(text) });
        } finally {
            moment(0).then(() => unanswered--); // by when the page has made any request that follows from it
        }
    };
    window.toasted = [];
    const note = () => {
        for (const toast of document.querySelectorAll(".toast"))
            if (toast.offsetHeight) toasted.push([toast.textContent, toast.getBoundingClientRect().top]);
    };
    document.addEventListener("readystatechange", () => {
        for (const place of document.querySelectorAll(".toasts"))
            new MutationObserver(note).observe(place, { childList: true });
    }, { once: true });
}"""


def find_chromium():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def missing():
    """Why no browser can be driven here, if so."""
    if not find_spec("playwright"):
        return "Playwright is not installed"
    return None if find_chromium() else "there is no chromium on PATH"


def require(lacking):
    """Skip for this reason, if there is one, unless the browser tests are required."""
    if lacking and os.environ.get("COMPANION_REQUIRE_BROWSER") == "1":
        pytest.fail(f"browser tests are required, but {lacking}")
    if lacking:
        pytest.skip(f"browser test not run: {lacking}")


class Room:
    """Opens devices on a served table. Any script error or breach of the CSP in them fails the test."""

    def __init__(self, browser, party, server):
        self.browser, self.party, self.server = browser, party, server
        self.address = f"http://{BOX_NAME}:{server.port}"
        self.errors = []
        self._contexts = []

    def device(
        self, link="table", screen="", *, adult=False, size=PHONE, guarded=False, script="", **options
    ):
        """`link` is "table", "owner", or None for a device that has none. `script` runs before each load."""
        # Every connection here comes from the box itself; the header says that this one was relayed.
        relayed = {"X-Forwarded-For": "192.0.2.7"}
        options = {"reduced_motion": "reduce", "viewport": size, "extra_http_headers": relayed, **options}
        context = self.browser.new_context(**options)
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        context.add_init_script(WATCHER + script)
        if not guarded:
            context.add_init_script(f"addEventListener('DOMContentLoaded', {NO_TAP_GUARD})")
        self._contexts.append(context)
        page = context.new_page()
        page.party = self.party
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on(
            "console", lambda line: "Content Security Policy" in line.text and self.errors.append(line.text)
        )
        page.goto(self.address + (self.party.join_path(link) if link else "/") + screen)
        if adult:
            page.evaluate("import('/static/js/parts/gate.js').then((gate) => gate.setAdult(true))")
        return page

    def close(self):
        for context in self._contexts:
            context.close()


def shows(page, text, within="main"):
    page.locator(within).get_by_text(text).first.wait_for()


def toasted(page, text):
    """Wait for a toast, which may have come and gone already. Gives the top edge that it had."""
    script = """async (text) => {
        const find = () => toasted.find(([words]) => words.includes(text));
        await until(find);
        return find()[1];
    }"""
    return page.evaluate(script, text)


def catch_up(page):
    """Wait until the page has its answers, and shows the table as it now is. A tap made sooner is stale."""
    script = """async (version) => {
        const { link } = await import("/static/js/link.js");
        await until(() => !unanswered && (link.state === "outside" || link.view?.version >= version));
    }"""
    page.evaluate(script, page.party.view["version"])


def press(control, key=None):
    """Click a control, or press a key on it, as someone would who waits for the page before and after."""
    catch_up(control.page)
    control.press(key) if key else control.click()
    control.page.evaluate("until(() => !unanswered)")


def tap(page, name, role="button", exact=True):
    press(page.get_by_role(role, name=name, exact=exact))


def visit(page, screen):
    """Returns once the last screen has gone, since the two may have words and buttons in common."""
    script = """async (screen) => {
        const { route } = await import("/static/js/router.js");
        await until(() => route.name);
        const before = route.visit;
        location.hash = screen;
        await until(() => route.visit !== before);
    }"""
    page.evaluate(script, screen)


def violations(page):
    """What axe-core finds with all its rules, and anything that makes the page scroll sideways."""
    require(not AXE.exists() and "axe-core is missing (run `npm ci` in .ci)")
    page.evaluate("until(() => !unanswered && !document.querySelector('.loading'))")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    found = page.evaluate("axe.run({resultTypes: ['violations']}).then((report) => report.violations)")
    problems = [
        f"{rule['id']}: {json.dumps(node['html'])} {node['failureSummary']}"
        for rule in found
        for node in rule["nodes"]
    ]
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        problems.append("wider than the screen")
    return problems
