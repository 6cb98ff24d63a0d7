import shutil

import pytest
from support import DEMO

import w2v_cli

PROGRAMS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox-esr", "firefox"),
}


@pytest.fixture(scope="session")
def launch():
    """Starts each browser once."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        started = {}

        def launch(name):
            if not (path := next(filter(None, map(shutil.which, PROGRAMS[name])), None)):
                pytest.skip(f"there is no {name} on the PATH")
            if name not in started:
                # Without the channel, Playwright expects its own build of Firefox.
                channel = "moz-firefox" if name == "firefox" else None
                started[name] = playwright[name].launch(executable_path=path, channel=channel)
            return started[name]

        yield launch


@pytest.fixture(params=["chromium", pytest.param("firefox", marks=pytest.mark.firefox)])
def browser(request, launch):
    return launch(request.param)


@pytest.fixture
def visit(browser):
    """Opens a file. The test fails if the page throws, breaks its policy, or makes a request."""
    contexts, faults = [], []

    def visit(path, address="", **options):
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(10_000)
        for event in ("pageerror", "dialog"):
            page.on(event, lambda fault: faults.append(fault))
        page.on("console", lambda message: faults.append(message.text))
        page.on(
            "request", lambda request: request.is_navigation_request() or faults.append(request)
        )
        page.faults = faults
        page.goto(path.resolve().as_uri() + address)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(scope="session")
def model():
    return w2v_cli.train(DEMO, runs=3, dim=30)


@pytest.fixture(scope="session")
def demo(model, tmp_path_factory):
    return w2v_cli.explore(model, tmp_path_factory.mktemp("page") / "demo.html", corpus=DEMO)
