"""Print the lesson, docs/word2vec.md, as a Jupyter notebook. Each exercise gets an empty cell."""

import re
import sys
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

PAGE = Path(__file__).parent.parent / "docs" / "word2vec.md"
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def cells(page):
    """The notebook stands alone, so it has neither the commands nor a paragraph with a link."""
    page = re.sub(r"^```sh\n.*?^```\n", "", page, flags=re.MULTILINE | re.DOTALL)
    parts = re.split(r"^```python\n(.*?)^```\n", page, flags=re.MULTILINE | re.DOTALL)
    for prose, code in zip(parts[::2], [*parts[1::2], None], strict=True):
        pending = []
        for paragraph in re.split(r"\n\n+", prose.strip()):
            if paragraph and "](" not in paragraph:
                pending.append(paragraph)
            if paragraph.startswith("**Exercise"):
                yield from (new_markdown_cell("\n\n".join(pending)), new_code_cell())
                pending = []
        if pending:
            yield new_markdown_cell("\n\n".join(pending))
        if code:
            yield new_code_cell(code.strip())


notebook = new_notebook(cells=list(cells(PAGE.read_text(encoding="utf-8"))))
notebook.metadata.kernelspec = KERNEL
for number, cell in enumerate(notebook.cells):
    cell.id = f"cell-{number}"  # they would be random
sys.stdout.buffer.write(f"{nbformat.writes(notebook)}\n".encode())
