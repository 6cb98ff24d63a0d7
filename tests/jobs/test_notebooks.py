"""Results in Jupyter, and plots that are kept or drawn on the caller's axes."""

import pickle
import subprocess
import sys

import lxml.html
import nbformat
import numpy as np
import pytest
from matplotlib.figure import Figure
from nbclient import NotebookClient
from support import DEMO, FIXTURES, ROOT

import w2v_cli as w2v
from w2v_cli.jobs.registry import KEYWORDS

LESSON = ROOT / "docs" / "word2vec.ipynb"
NASTY = ["<script>alert(1)</script>", "$a^$", "$x$", "a&amp;b"]
MODEL = w2v.from_arrays(
    [*NASTY, *"abcdefgh"], np.random.default_rng(0).normal(size=(12, 4)), [50] * 12
)
TEXTS = {"one": ["a", "a", "b", "$a^$"], "two": ["b", "c"], "three": ["d", "a"]}
PLOTS = {
    "train": lambda **plot: w2v.train([["a", "b"]] * 20, epochs=2, **plot),
    "pca": lambda **plot: w2v.pca(MODEL, ["a", "$a^$"], neighbors=3, **plot),
    "clusters": lambda **plot: w2v.clusters(MODEL, k=2, **plot),
    "tfidf": lambda **plot: w2v.tfidf(TEXTS, **plot),
    "ppmi": lambda **plot: w2v.ppmi(TEXTS, axes="$a^$,b", **plot),
    "concordance": lambda **plot: w2v.concordance("a", {"$a^$": ["a"]}, count=True, **plot),
    "score": lambda **plot: w2v.score(MODEL, TEXTS, toward="$a^$", **plot),
    "senses": lambda **plot: w2v.senses(MODEL, "a", TEXTS, **plot),
    "compare": lambda **plot: w2v.compare(
        MODEL, FIXTURES / "groups.csv", word="a", by="$x$", **plot
    ),
    "drift": lambda **plot: w2v.drift([MODEL, MODEL], **plot),
    "trajectory": lambda **plot: w2v.trajectory([MODEL, MODEL], ["a", "$a^$"], **plot),
    "bias_score": lambda **plot: w2v.bias_score(
        MODEL, {"a": ["a", "b"], "b": ["c", "d"], "words": NASTY}, **plot
    ),
}


def page_of(result):
    return lxml.html.fromstring(result._repr_html_())


def cells_of(result):
    return [[cell.text for cell in row] for row in page_of(result).iter("tr")]


def executed(notebook, folder):
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": folder}}).execute()
    return [cell.get("outputs", []) for cell in notebook.cells]


def test_rows_are_a_table_of_plain_text_and_still_a_list():
    rows = MODEL.similar("a", top=None)
    assert cells_of(rows) == [["word", "score"], *([word, f"{score:.4f}"] for word, score in rows)]
    assert cells_of(rows[:2]) == cells_of(rows)[:3]
    assert "mathjax_ignore" in page_of(rows).classes
    assert rows == list(rows) == pickle.loads(pickle.dumps(rows)) and repr(rows) == repr([*rows])


def test_a_long_table_is_cut_and_says_so():
    rows = w2v.similar(MODEL, all=True)
    assert len(cells_of(rows)) == 51 and "The first 50 of 120 rows" in rows._repr_html_()


def test_showing_a_listing_does_not_use_it_up():
    listing = w2v.tfidf(TEXTS, top=1).listing()
    assert cells_of(listing) == cells_of(listing) and len(list(listing.rows)) == 3


def test_a_model_shows_its_summary_and_an_explanation_its_formula():
    assert "12 words × 4 dimensions" in page_of(MODEL).text_content()
    assert NASTY[0] in page_of(MODEL).text_content()
    cosine = w2v.explain_cosine(MODEL, NASTY[0], "b")
    assert page_of(cosine).find("pre").text == "\n".join(cosine.formula)


def test_every_function_that_plots_is_tried():
    functions = (getattr(w2v, name) for name in w2v.__all__)
    plotting = {f.__name__ for f in functions for s in KEYWORDS.get(f, ()) if s.name == "plot"}
    assert plotting == set(PLOTS)


@pytest.mark.parametrize("name", PLOTS)
def test_a_plot_is_kept_or_drawn_on_the_callers_axes(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    kept = PLOTS[name](plot=True)
    assert any(axes.has_data() for axes in kept.figure.axes) and not list(tmp_path.iterdir())
    assert page_of(kept).find("img").get("src").startswith("data:image/png;base64,iVBOR")
    figure = Figure(figsize=(12, 5), layout="constrained")
    other, axes = figure.subplots(1, 2)
    assert PLOTS[name](plot=axes, title="$a^$").figure is figure
    figure.savefig("mine.png")  # `$a^$` would fail here, as mathematics
    assert any(each.has_data() for each in figure.axes) and axes.get_title() == "$a^$"
    assert not other.has_data() and not figure.legends and figure.get_constrained_layout()
    assert not hasattr(PLOTS[name](plot=False) if name != "ppmi" else MODEL, "figure")


def test_three_components_need_axes_in_space():
    with pytest.raises(w2v.OptionError, match='projection="3d"'):
        w2v.pca(MODEL, components=3, plot=Figure().add_subplot())
    axes = Figure().add_subplot(projection="3d")
    w2v.pca(MODEL, components=3, plot=axes)
    assert axes.get_zlabel().startswith("PC3")


def test_training_has_a_bar_unless_it_is_told_not_to(tmp_path):
    start = f"import w2v_cli as w2v; w2v.train({str(DEMO)!r}, epochs=2, engine='numpy'"
    cells = [nbformat.v4.new_code_cell(f"{start}{end});") for end in ("", ", progress=False")]
    client, shown = NotebookClient(nbformat.v4.new_notebook(cells=cells)), []
    update = client._update_display_id
    client._update_display_id = lambda id, it: (shown.append(it["content"]["data"]), update(id, it))
    client.execute(cwd=tmp_path)
    assert any("Training <progress value=" in each.get("text/html", "") for each in shown)
    assert [[out.data for out in cell.outputs] for cell in cells] == [[{"text/plain": ""}], []]


def test_the_lesson_runs_in_an_empty_folder(tmp_path):
    outputs = executed(nbformat.read(LESSON, as_version=4), tmp_path)
    pages = "".join(each.get("data", {}).get("text/html", "") for cell in outputs for each in cell)
    assert pages.count("<img") == 3 and ">queen<" in pages
    assert not [each for cell in outputs for each in cell if each.output_type == "stream"]


def test_the_lessons_notebook_is_current():
    made = subprocess.check_output([sys.executable, ROOT / "recipes" / "lesson_notebook.py"])
    assert made == LESSON.read_bytes(), "make docs"
