"""Helpers for tests of the page that `explore` writes."""

import csv
import io
from urllib.parse import urlencode

import numpy as np
import pytest
from playwright.sync_api import expect

import w2v_cli

PHONE, DESK = {"width": 360, "height": 640}, {"width": 1280, "height": 800}
only_chromium = pytest.mark.parametrize("browser", ["chromium"], indirect=True)
"""Playwright cannot give Firefox fingers, a clipboard or a dark screen."""


def random_model(words):
    return w2v_cli.from_arrays(words, np.random.default_rng(0).normal(size=(len(words), 4)))


def address(**values):
    return "#" + urlencode({name.rstrip("_"): value for name, value in values.items()})


def rows(page, table=0):
    cells = "table => [...table.tBodies[0].rows].map(row => [...row.cells].map(c => c.textContent))"
    return page.locator("table").nth(table).evaluate(cells)


def expect_heading(page, text):
    expect(page.get_by_role("heading", level=2)).to_contain_text(text)


def saved(page, button):
    """The name and the bytes of the file that the button offers."""
    catch = """() => { window.offered = new Promise((done) => {
        URL.createObjectURL = (blob) => { window.blob = blob; return "" };
        HTMLAnchorElement.prototype.click = async function () {
            const bytes = new Uint8Array(await blob.arrayBuffer());
            done([this.download, Array.from(bytes, (n) => n.toString(16).padStart(2, 0)).join("")]);
        };
    }) }"""
    page.evaluate(catch)
    page.get_by_role("button", name=button).click()
    name, content = page.evaluate("offered")
    return name, bytes.fromhex(content)


def saved_table(page):
    name, content = saved(page, "Save table")
    return name, list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))
