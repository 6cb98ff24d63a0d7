"""`--init`: train the new text's words from an earlier model's vectors, and keep all its words."""

import hashlib
import logging
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from w2v_cli.arrays import Floats, Ints
from w2v_cli.corpus.vocabulary import Vocabulary
from w2v_cli.errors import OptionError
from w2v_cli.formats.models import load_model
from w2v_cli.text.tokens import TextRules
from w2v_cli.training.options import TrainOptions
from w2v_cli.training.weights import Weights, in_parts

log = logging.getLogger(__name__)


class WarmStart:
    def __init__(self, path: Path, encoding: str) -> None:
        self._path, self._model = path, load_model(path, encoding)
        self._model.storage.whole(f"--init {path}")
        self._model.verify()
        self.index = self._model.vocabulary.index

    def suited(self, options: TrainOptions) -> TrainOptions:
        """The options, with the earlier model's dimension."""
        if (arch := self._model.facts.options.get("arch", options.arch)) != options.arch:
            log.warning(f"{self._path} had --arch {arch}, and this run has {options.arch}.")
        if self._model.subwords and not options.subwords:
            log.warning(
                f"{self._path} has subwords. Add --subwords for the new model to have them."
            )
        if options.dim not in (None, self._model.dim):
            raise OptionError(
                f"--dim is {options.dim}, but {self._path} has {self._model.dim}. Leave --dim out."
            )
        return replace(options, dim=self._model.dim)

    def rules(self, asked: TextRules) -> TextRules:
        """The earlier model's, but for each one that the user has set."""
        if self._model.foreign:
            return asked
        old, unset = _as_set(self._model.rules), _as_set(TextRules())
        given = {name: value for name, value in _as_set(asked).items() if value != unset[name]}
        if taken := [name for name in old if old[name] != unset[name] and name not in given]:
            log.info(f"Taken from {self._path}: {_flags(taken)}.")
        if changed := [name for name in given if given[name] != old[name]]:
            log.warning(f"{self._path} was made with other {_flags(changed)}.")
        chosen = old | given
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
        index = self.index
        if self._model.foreign:  # reversed, so that the most frequent form wins
            index = {rules.normalise(word): row for word, row in reversed(index.items())} | index
        rows = np.array([index.get(word, -1) for word in vocabulary.words])
        known = np.flatnonzero(rows >= 0)
        for ranks in in_parts(known, weights.dim):
            v, u = self._as_trained(rows[ranks])
            trained = v.any(axis=1)  # a word with a zero vector keeps its random start
            at = weights.at(ranks[trained])
            weights.inputs[at], weights.outputs[at] = v[trained], u[trained]
        log.info(
            f"Words that start from {self._path}: {len(known):,}. New: {len(rows) - len(known):,}."
        )

    def merge(self, new: Vocabulary, v: Floats, u: Floats) -> tuple[Vocabulary, Floats, Floats]:
        """All the words, ranked by their summed counts. Those that the text lacks are as before."""
        old = self._model.vocabulary
        index = dict(self.index)
        places = np.array([index.setdefault(word, len(index)) for word in new.words])
        counts = np.pad(old.counts, (0, len(index) - len(old)))
        counts[places] += new.counts
        order = np.argsort(-counts, kind="stable")
        ranks = np.argsort(order)
        all_v, all_u = np.empty((2, len(index), v.shape[1]), np.float32)
        for rows in in_parts(np.arange(len(old)), v.shape[1]):
            all_v[ranks[rows]], all_u[ranks[rows]] = self._as_trained(rows)
        all_v[ranks[places]], all_u[ranks[places]] = v, u
        words = list(index)
        rare = np.union1d(old.rare, new.rare)
        return Vocabulary([words[place] for place in order], counts[order], rare), all_v, all_u

    def _as_trained(self, rows: Ints) -> tuple[Floats, Floats]:
        """v with its centring undone, and u, which is zero for another tool's vectors."""
        v, contexts = self._model.as_trained(rows), self._model.contexts
        return v, contexts.vectors[rows] if contexts else np.zeros_like(v)


def _as_set(rules: TextRules) -> dict[str, Any]:
    """What the options set. No flag sets the version, and a stop list brings phrases of its own."""
    phrases = tuple(sorted(set(rules.phrases) - set(rules.stop_phrases)))
    values = asdict(rules) | {"phrases": phrases}
    del values["tokenizer_version"]
    return values


def _flags(names: list[str]) -> str:
    return ", ".join(f"--{name.replace('_', '-')}" for name in names)
