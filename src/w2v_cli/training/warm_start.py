"""`--init`: train the new text's words from an earlier model's vectors, and keep all its words."""

import hashlib
from collections.abc import Container, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.base.errors import OptionError
from w2v_cli.base.idle import refuse
from w2v_cli.base.messages import as_flags, flag, log
from w2v_cli.jobs.hub import as_typed
from w2v_cli.jobs.inputs import LoadedModel, model_of
from w2v_cli.jobs.options import ModelEncoding
from w2v_cli.model.matrices import row_products, unit_rows
from w2v_cli.model.model import Model
from w2v_cli.model.ngrams import Lengths
from w2v_cli.model.storage import Dense
from w2v_cli.reading.corpus.vocabulary import Vocabulary
from w2v_cli.reading.text.options import ITEMS, TextOptions
from w2v_cli.reading.text.tokens import TextRules
from w2v_cli.training.defaults import default_sample
from w2v_cli.training.holding import kept_shares, parse_keep_old
from w2v_cli.training.options import TrainOptions
from w2v_cli.training.teacher.fit import usual_weights
from w2v_cli.training.weights import Weights, in_parts

_INHERITED = (
    *("arch", "loss", "neg", "noise_power", "x_max", "subwords", "ngrams"),
    *("window", "fixed_window", "sample", "sample_rule", "context", "tokenizer"),
)


class WarmStart:
    def __init__(self, earlier: Path | LoadedModel, options: Mapping[str, Any]) -> None:
        """`options` are those that the caller has set."""
        given = {name: value for name, value in options.items() if value is not None}
        self.kept = parse_keep_old(given.get("keep_old", "auto"))
        self._name = as_typed(earlier) if isinstance(earlier, Path) else flag.init
        self._model = model_of(earlier, ModelEncoding.pick(given).encoding)
        self._model.storage.whole(f"{flag.init} {earlier}")
        self._model.verify()
        self.index = self._model.vocabulary.index
        self.names = self._model.names.of if self._model.names else {}
        self.fade = self._model.contexts.trained.fade if self._model.contexts else None
        self._is_same_space = True
        # `train` blends words with their spelling. The n-grams of `convert` only serve to guess.
        contexts, subwords = self._model.contexts, self._model.subwords
        lengths = subwords.lengths if subwords and "subwords" not in given else None
        was_blended = contexts is not None and contexts.inputs is not None
        self.guessing_lengths = None if was_blended else lengths
        self.inherited = self._options_but(given, lengths if was_blended else None)

    def _options_but(self, given: Container[str], ngrams: Lengths | None) -> dict[str, Any]:
        """Those that made the earlier model."""
        old, made = self._model, dict(self._model.facts.options)
        made = made if "arch" in made else {}  # counting has a window too
        made["loss"] = None if "arch" in given else made.get("loss_function")
        # A rate of subsampling that followed the old text's size would not suit the new one.
        words = len(old.words) if old.own_counts is None else int((old.own_counts > 0).sum())
        if made.get("sample") == (0 if old.rules.of_items else default_sample(words)):
            del made["sample"]
        if old.rules.of_items:
            made["tokenizer"] = ITEMS
        if ngrams:
            made |= {"subwords": True, "ngrams": str(ngrams)}
        taken = {n: made[n] for n in _INHERITED if made.get(n) is not None and n not in given}
        usual = {**asdict(TextOptions()), **asdict(TrainOptions()), "window": 5, "neg": 5}
        if unusual := {name: value for name, value in taken.items() if value != usual[name]}:
            log.info(f"Going on as {self._name} was made: {as_flags(unusual)}.")
        return taken

    def suited(self, options: TrainOptions) -> TrainOptions:
        """The options, with the earlier model's dimension."""
        arch = self._model.facts.options.get("arch")
        if self._model.index:
            log.warning(f"The index of {self._name} is not carried over. `convert` makes one.")
        contexts = self._model.contexts
        was_derived = contexts is not None and contexts.inputs is not None
        self._is_same_space = was_derived == (options.subwords or options.arch == "glove")
        if self.kept == 1 and not self._is_same_space:
            if was_derived and not self._model.subwords and arch != "glove":
                raise OptionError(
                    f"{flag.keep_old(1)} needs the model as it was before {flag.normalize}. "
                    "Update that one, and normalize the result."
                )
            raise OptionError(
                f"{flag.keep_old(1)} needs the {flag.arch} and {flag.subwords} that {self._name} "
                "was trained with, since these change every vector."
            )
        if self.kept and options.center != self.mean.any():
            refuse("center", when=f"unless {flag.keep_old(0)} lets the old vectors move")
        if options.dim not in (None, self._model.dim):
            raise OptionError(
                f"{flag.dim} is {options.dim}, but {self._name} has {self._model.dim}. Leave "
                f"{flag.dim} out."
            )
        return replace(options, dim=self._model.dim)

    def rules(self, asked: TextRules) -> TextRules:
        """The earlier model's, but for each one that the user has set."""
        if self._model.foreign:
            return asked
        old, unset = _as_set(self._model.rules), _as_set(TextRules())
        given = {name: value for name, value in _as_set(asked).items() if value != unset[name]}
        if taken := [name for name in old if old[name] != unset[name] and name not in given]:
            log.info(f"Taken from {self._name}: {', '.join(flag[name] for name in taken)}.")
        if changed := [name for name in given if given[name] != old[name]]:
            log.warning(
                f"{self._name} was made with other {', '.join(flag[name] for name in changed)}."
            )
        replaced: dict[str, Any] = {"lemmas": None, "stem": None} if asked.merges_forms else {}
        chosen = old | replaced | given
        stopped = (asked if "stopwords" in given else self._model.rules).stop_phrases
        chosen["phrases"] = tuple(sorted({*chosen["phrases"], *stopped}))
        return replace(self._model.rules, **chosen)

    def digest(self) -> str:
        digest = hashlib.sha256("\n".join(self._model.words).encode())
        for rows in in_parts(np.arange(len(self.index)), self._model.dim):
            for matrix in self._as_trained(rows):
                digest.update(np.ascontiguousarray(matrix).data)
        return digest.hexdigest()

    def fill(self, weights: Weights, vocabulary: Vocabulary, rules: TextRules) -> None:
        """Give the words that the earlier model knows its vectors: `paris` those of `Paris`."""
        rows = self._rows_of(vocabulary, rules)
        known = np.flatnonzero(rows >= 0)
        for ranks in in_parts(known, weights.dim):
            v, u = self._as_trained(rows[ranks])
            trained = v.any(axis=1)  # a word with a zero vector keeps its random start
            at = weights.at(ranks[trained])
            weights.inputs[at], weights.outputs[at] = v[trained], u[trained]
        log.info(
            f"Words that start from {self._name}: {len(known):,}. New: {len(rows) - len(known):,}."
        )

    def hold_back(self, new: Vocabulary, rules: TextRules, v: Floats, u: Floats) -> None:
        """In place. Moving the new words along with the others makes them worse."""
        rows, old = self._rows_of(new, rules), self._model
        known = np.flatnonzero((rows >= 0) & (old.storage.inverse_norms[rows] > 0))
        counts = old.vocabulary.estimated_counts()[rows[known]]
        shares = kept_shares(self.kept, counts, new.counts[known])[:, None]
        old_v, old_u = self._as_trained(rows[known])
        v[known] += shares * (old_v - v[known])
        if old.contexts:
            u[known] += shares * (old_u - u[known])

    @property
    def mean(self) -> Floats:
        """What centring took from the earlier vectors. Another mean would move them all."""
        contexts = self._model.contexts
        return np.array(contexts.mean) if contexts else np.zeros(self._model.dim, np.float32)

    def merge(self, new: Vocabulary, v: Floats, u: Floats) -> tuple[Vocabulary, Floats, Floats]:
        """All the words, ranked by their summed counts. Those that the text lacks are as before."""
        old = self._model.vocabulary
        index = dict(self.index)
        places = np.array([index.setdefault(word, len(index)) for word in new.words])
        counts = np.pad(old.counts, (0, len(index) - len(old)))
        counts[places] += new.counts
        order = np.argsort(-counts, kind="stable")
        if self.kept:  # unknown counts stay so, and the ranks go on standing for them
            is_unknown = np.pad(old.counts == 0, (0, len(index) - len(old)))
            estimates = np.pad(old.estimated_counts(), (0, len(index) - len(old)))
            order = np.argsort(-(counts + estimates * is_unknown), kind="stable")
            counts[is_unknown] = 0
        ranks = np.argsort(order)
        all_v, all_u = np.empty((2, len(index), v.shape[1]), np.float32)
        for rows in in_parts(np.arange(len(old)), v.shape[1]):
            all_v[ranks[rows]], all_u[ranks[rows]] = self._as_trained(rows)
        all_v[ranks[places]], all_u[ranks[places]] = v, u
        words = list(index)
        return Vocabulary([words[place] for place in order], counts[order]), all_v, all_u

    def finished(self, model: Model) -> Model:
        """Words that were not to move get their very bytes back. Says how far the others moved."""
        old, vectors = self._model, model.storage.matrix
        rows = np.array([model.vocabulary.index[word] for word in old.words])
        assert model.own_counts is not None
        is_trained = model.own_counts[rows] > 0
        if old.lengths_are_weights:  # each word has its weight as its length again
            weights, inverse = usual_weights(model.vocabulary.counts), old.storage.inverse_norms
            weights[rows[inverse > 0]] = 1 / inverse[inverse > 0]
            vectors = unit_rows(vectors) * weights[:, None]
        if old.teacher:
            model = replace(model, contexts=None, teacher=old.teacher)
        cosines = np.ones(len(rows), np.float32)
        for part in in_parts(np.arange(len(rows)), old.dim):
            earlier, stays = old.take(part), ~is_trained[part] | (self.kept == 1)
            if self.kept and self._is_same_space:
                vectors[rows[part[stays]]] = earlier[stays]
            cosines[part] = row_products(unit_rows(earlier), unit_rows(vectors[rows[part]]))
        has_vector = old.storage.inverse_norms > 0
        self._report(cosines, np.flatnonzero(is_trained & has_vector))
        others = cosines[~is_trained & has_vector]
        if self.kept and len(others) and others.mean() < 0.999:
            log.warning(
                f"The {len(others):,} old {old.noun}s that this text lacks moved too, to a mean "
                f"cosine of {others.mean():.3f}, since this run has another {flag.arch} or "
                f"{flag.subwords}."
            )
        return replace(model, storage=Dense(vectors))

    def _report(self, cosines: Floats, trained: Ints) -> None:
        noun, kept = self._model.noun, flag.keep_old(self.kept)
        if not len(trained):
            log.info(f"This text has none of the old {noun}s.")
            return
        furthest = trained[cosines[trained].argmin()]
        log.info(
            f"At {kept}, the {len(trained):,} old {noun}s in this text have a mean cosine of "
            f"{cosines[trained].mean():.3f} with their earlier vectors. The lowest is "
            f"{cosines[furthest]:.3f}, for {self._model.words[furthest][:40]!r}."
        )

    def _rows_of(self, vocabulary: Vocabulary, rules: TextRules) -> Ints:
        """Each word's row in the earlier model, or −1."""
        index = self.index
        if self._model.foreign:  # reversed, so that the most frequent form wins
            index = {rules.normalise(word): row for word, row in reversed(index.items())} | index
        return np.array([index.get(word, -1) for word in vocabulary.words])

    def _as_trained(self, rows: Ints) -> tuple[Floats, Floats]:
        """v with its centring undone, and u, which is zero for another tool's vectors."""
        v, contexts = self._model.as_trained(rows), self._model.contexts
        v = unit_rows(v) if self._model.teacher else v
        return v, contexts.vectors[rows] if contexts else np.zeros_like(v)


def _as_set(rules: TextRules) -> dict[str, Any]:
    """What the options set. No flag sets the version, and a stop list brings phrases of its own."""
    phrases = tuple(sorted(set(rules.phrases) - set(rules.stop_phrases)))
    values = asdict(rules) | {"phrases": phrases}
    del values["tokenizer_version"]
    return values
