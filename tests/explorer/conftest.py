import shutil

import pytest


@pytest.fixture(scope="session")
def browser():
    path = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if not path:
        pytest.skip("there is no Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Opens a file. The test fails if the page throws, breaks its policy, or makes a request."""
    contexts, faults = [], []

    def visit(path, address="", **options):
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(10_000)
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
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
