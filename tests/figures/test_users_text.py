"""Text that Matplotlib would read as mathematics, or leave out of a legend, is drawn as it is."""

from xml.etree import ElementTree

import numpy as np
import pytest

import w2v_cli as w2v

ODD = r"_$5%\$^$"
WORDS = [ODD, *"abcdefg"]
MODEL = w2v.from_arrays(WORDS, np.random.default_rng(0).normal(size=(8, 3)), [50] * 8)
MODELS = {ODD: MODEL, "other": MODEL}
TEXTS = {ODD: [ODD, "a", "b"], "other": ["a", "c"]}
PLOTS = {
    "pca": lambda **plot: w2v.pca(MODEL, [ODD, "a"], neighbors=2, **plot),
    "clusters": lambda **plot: w2v.clusters(MODEL, k=2, **plot),
    "drift": lambda **plot: w2v.drift(MODELS, **plot),
    "path": lambda **plot: w2v.trajectory(MODELS, ODD, **plot),
    "axis": lambda **plot: w2v.trajectory(MODELS, ODD, toward={ODD: ["a"], "b": ["b"]}, **plot),
    "bias": lambda **plot: w2v.bias_score(MODELS, {"a": ["a"], "b": ["b"], "words": [ODD]}, **plot),
    "usage": lambda **plot: w2v.concordance("a", TEXTS, count=True, **plot),
    "arrows": lambda **plot: w2v.tfidf(TEXTS, axes=[ODD, "other"], **plot),
}


@pytest.mark.parametrize("name", PLOTS)
def test_dollars_stay_dollars(name, tmp_path):
    title = r"Sales from $5 (10%) to $8, or \$9"
    PLOTS[name](plot=tmp_path / "p.svg", title=title)
    texts = [each.text for each in ElementTree.parse(tmp_path / "p.svg").findall(".//{*}text")]
    assert title in texts
    assert any(ODD in text for text in texts)
