"""The page of the no-flag Wikipedia model, in headless Chromium. It has no peer to race."""

import shutil
import statistics
import sys

import peer
from harness import WORK, report, timed, wikipedia
from playwright.sync_api import sync_playwright

from w2v_cli import load

PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
ASK = f"""async (address) => {{
    const start = performance.now();
    location.hash = address;
    await new Promise((done) => addEventListener("hashchange", done, {{once: true}}));
    await {PAINTED};
    return performance.now() - start;
}}"""
PAN = """async () => {
    const start = performance.now(), map = document.querySelector("canvas");
    for (let frame = 0; frame < 120; frame++) {
        const key = frame % 4 < 2 ? "ArrowLeft" : "ArrowRight";
        map.dispatchEvent(new KeyboardEvent("keydown", {key}));
        await new Promise(requestAnimationFrame);
    }
    return 120_000 / (performance.now() - start);
}"""


def w2v(*arguments):
    return timed(sys.executable, "-m", "w2v_cli", *arguments, "-q")


def page(size):
    corpus, path = wikipedia(size), WORK / "page.html"
    w2v("train", corpus, "-o", "page.npz")
    for label, more, most in (("with --in", ["--in", corpus], None), ("no flags", [], 30)):
        run = w2v("explore", "-m", "page.npz", "-o", path, *more)
        report(f"Writing, {label}: seconds", run.seconds, at_most=most)
        report(f"Size, {label}: MB", path.stat().st_size / 1e6, at_most=10)
    words = load(WORK / "page.npz").words[500:5000:300]
    queries = {
        "a word": [f"word={word}" for word in words],
        "an unknown word": [f"word={word}qx" for word in words],
        "an analogy": [f"a={word}&b=man&c=woman" for word in words],
        "an axis": [f"from={word}&to=rich&ends=" for word in words],
        "a word on the map": [f"word={word}&map=" for word in words],
        "a cluster": [f"clusters={number}" for number in range(1, 16)],
    }
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 1440, "height": 900})
        tab.goto(path.as_uri())
        tab.wait_for_selector("tbody a")
        report(
            "Usable after: ms",
            tab.evaluate(f"{PAINTED}.then(() => performance.now())"),
            at_most=2000,
        )
        report("Panning the whole map: frames a second", tab.evaluate(PAN), at_least=30)
        for kind, addresses in queries.items():
            times = [tab.evaluate(ASK, address) for address in addresses]
            note = f"the median is {statistics.median(times):.0f}"
            report(f"The slowest answer to {kind}: ms", max(times), at_most=100, note=note)


if __name__ == "__main__":
    peer.run_parts([page])
