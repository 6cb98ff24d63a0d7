"""How Sphinx builds the manual into a site, which needs no server and no network."""

import re

project = "w2v"
extensions = ["myst_parser"]
myst_heading_anchors = 3
smartquotes = False  # or a flag's two hyphens would become a dash

html_theme = "furo"
html_title = "w2v"
html_copy_source = False
html_show_copyright = False
# A browser will not fetch the pages for these when the site is opened from a disk.
html_show_search_summary = False


def add_menu(app, page, source):
    """The menu follows the links of index.md, so that no page holds Sphinx's own markup."""
    if page == "index":
        pages = dict.fromkeys(re.findall(r"\]\(([\w-]+)\.md\)", source[0]))
        source[0] += "\n".join(["", "```{toctree}", ":hidden:", *pages, "```"])


def setup(app):
    app.connect("source-read", add_menu)
