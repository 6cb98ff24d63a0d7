"""The steps of training, laid out for a student. Each calls the code that trains."""

from collections.abc import Iterable, Sequence

import numpy as np

from w2v_cli.base.arrays import Ints
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag, log, some_of
from w2v_cli.jobs.notebooks import preformatted
from w2v_cli.jobs.results import Cells, Rows
from w2v_cli.model.matrices import inverse_norms, row_products
from w2v_cli.model.model import Model
from w2v_cli.model.ranking import best
from w2v_cli.model.storage import stored
from w2v_cli.model.subsampling import SampleRule, keep_probabilities
from w2v_cli.reading.corpus.chunks import BREAK
from w2v_cli.reading.corpus.vocabulary import Vocabulary
from w2v_cli.training.engines.reference import Example, descend, log_sigmoid, windows
from w2v_cli.training.noise import noise_distribution
from w2v_cli.training.sampling import Sample


class Explained(Rows):
    """Rows, with the formula behind them as lines in which the numbers are filled in."""

    def __init__(self, columns: str, rows: Iterable[Cells], formula: Sequence[str]) -> None:
        super().__init__(columns.split(), rows)
        self.formula = list(formula)

    def _html(self) -> str:
        return super()._html() + preformatted(self.formula)


def pairs_of(
    lines: list[list[str]], word: str | None, window: int, neg: int, power: float, seed: int
) -> Explained:
    """Each positive pair of `word`, or of every word, followed by its negatives."""
    words = list(dict.fromkeys(token for line in lines for token in line))
    index, random = {each: row for row, each in enumerate(words)}, np.random.default_rng(seed)
    ids = np.array(
        [id for line in lines for id in (BREAK, *map(index.__getitem__, line))] + [BREAK]
    )
    is_centre = ids >= 0 if word is None else ids == index[word]
    counts, rows = np.bincount(ids[ids >= 0]), []
    for centre, contexts in windows(Sample(ids, np.where(is_centre, window, 0))):
        for context in contexts:
            rows.append((words[centre], words[context], 1))
            negatives = draw_negatives(counts, power, neg, [centre, context], random)
            rows += [(words[centre], words[negative], 0) for negative in negatives]
    if not rows:
        raise DataError("The text has no pairs. Give a line with two words or more.")
    positives = len(rows) // (1 + neg)
    formula = [
        f"Label 1: each word within {window} of the word, which makes {positives:,} pairs.",
        f"Label 0: {neg} for each pair × {positives:,} = {neg * positives:,} negatives, "
        f"drawn in proportion to count^{power:g}.",
    ]
    return Explained("word context label", rows, formula)


def draw_negatives(
    counts: Ints, power: float, neg: int, pair: list[int], random: np.random.Generator
) -> list[int]:
    """Training wastes a draw of the context. For clarity, neither word of the pair is drawn."""
    if not neg:
        return []
    noise = noise_distribution(counts, power)
    noise[pair] = 0
    if not noise.any():
        raise DataError("There is no other word to draw as a negative. Give a longer text.")
    negatives: list[int] = random.choice(len(noise), neg, p=noise / noise.sum()).tolist()
    return negatives


def noise_of(
    vocabulary: Vocabulary, power: float, sample: float, rule: SampleRule, top: int | None
) -> Explained:
    counts, total = vocabulary.counts, int(vocabulary.counts.sum())
    noise, keep = noise_distribution(counts, power), keep_probabilities(counts, sample, rule)
    p, rows = counts / total, best(counts.astype(float), top)
    ratio = f"{sample:g} / {p[0]:.4g}"
    kept = f"min(1, √({ratio})" + (f" + {ratio})" if rule == "word2vec" else ")")
    formula = [
        f"For {vocabulary.words[0]!r}:",
        f"p       = count / tokens = {counts[0]} / {total} = {p[0]:.4f}",
        f"p_noise = count^α / Σ count^α = {counts[0]}^{power:g} / "
        f"{(counts.astype(float) ** power).sum():.4f} = {noise[0]:.4f}",
        f"p_keep  = {kept} = {keep[0]:.4f}" if sample else f"p_keep  = 1, with {flag.sample(0)}",
    ]
    words = [vocabulary.words[row] for row in rows]
    columns = (column[rows].tolist() for column in (counts, p, noise, keep))
    return Explained("word count p p_noise p_keep", zip(words, *columns, strict=True), formula)


def step_of(model: Model, word: int, context: int, negatives: list[int], rate: float) -> Explained:
    """One step on copies of the rows. `gradient` is that of the loss with respect to `dot`."""
    assert model.contexts
    rows, places = np.unique([context, *negatives], return_inverse=True)
    v, u = model.as_trained([word]).astype(float), model.contexts.vectors[rows].astype(float)
    labels, dots = np.arange(len(places)) == 0, u[places] @ v[0]
    sigmoids, losses = np.exp(log_sigmoid(dots)), -log_sigmoid(np.where(labels, dots, -dots))
    loss = descend(v, u, Example([0], places[0]), places[1:], rate)
    columns = (labels.astype(int), dots, sigmoids, losses, sigmoids - labels, u[places] @ v[0])
    names = [model.words[row] for row in (context, *negatives)]
    terms = [f"−log σ({dots[0]:.4f})", *(f"− log σ({-dot:.4f})" for dot in dots[1:])]
    formula = [
        f"loss     = {' '.join(terms)} = {loss:.4f}",
        f"gradient = σ(dot) − label = {sigmoids[0]:.4f} − 1 = {sigmoids[0] - 1:.4f}, "
        f"for {names[0]!r}",
        f"Each u moves by −{rate:g} × gradient × v, and v by −{rate:g} × Σ gradient × u.",
    ]
    cells = zip(names, *(column.tolist() for column in columns), strict=True)
    step = Explained("word label dot sigmoid loss gradient dot_after", cells, formula)
    _explain_wrong_ways(step)
    return step


def _explain_wrong_ways(rows: Rows) -> None:
    wrong = {row.word: row.label for row in rows if (row.dot_after - row.dot) * row.gradient > 0}
    for label, moved in ((0, "closer, though a negative"), (1, "away, though the context")):
        if names := [repr(word) for word in wrong if wrong[word] == label]:
            log.info(
                f"Moved {moved}: {some_of(names)}. Its own u went the right way, but v follows "
                "the sum of all the rows' gradients, and the others outweighed this one."
            )


def cosine_of(model: Model, first: int, second: int) -> Explained:
    a, b = (model.take([row]).astype(float) for row in (first, second))
    dot, cosine = float(row_products(a, b)[0]), float(stored(a).cosines(b)[0, 0])
    length_a, length_b = (float(1 / inverse_norms(each)[0]) for each in (a, b))
    degrees = float(np.degrees(np.arccos(cosine)))
    formula = [
        f"cosine  = a·b / (|a| |b|) = {dot:.4f} / ({length_a:.4f} × {length_b:.4f}) = {cosine:.4f}",
        f"degrees = arccos({cosine:.4f}) = {degrees:.1f}",
    ]
    return Explained(
        "dot length_a length_b cosine degrees",
        [(dot, length_a, length_b, cosine, degrees)],
        formula,
    )
