"""What `train` was asked for, and what follows from that before any training."""

import shutil
import zlib
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from w2v_cli import __version__
from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.memory import require_memory, size_of
from w2v_cli.base.messages import as_flags, flag, log
from w2v_cli.base.threads import usable_cores
from w2v_cli.reading.corpus.reading import Corpus, Inputs, read_corpus
from w2v_cli.reading.corpus.token_lists import TokenLists
from w2v_cli.reading.text.choosing import rules_for
from w2v_cli.reading.text.options import TextOptions
from w2v_cli.reading.text.tokens import TextRules
from w2v_cli.training import defaults
from w2v_cli.training.checkpoint import Checkpoint
from w2v_cli.training.engines.base import Engine
from w2v_cli.training.objectives.choosing import objective_of
from w2v_cli.training.options import Recipe, RunOptions, TrainOptions
from w2v_cli.training.runs import check_documents
from w2v_cli.training.subwords import FITTED_WORDS
from w2v_cli.training.teacher.distillation import Distillation
from w2v_cli.training.teacher.loading import Teacher, open_teacher
from w2v_cli.training.updating.earlier import Earlier
from w2v_cli.training.updating.inheriting import inherited_rules

_ANNOUNCED = ("dim", "window", "epochs", "lr")
"""The model stores these and all the others, and `info` shows them."""
_ENOUGH_TEXT = 1_000_000


@dataclass(frozen=True)
class Request:
    inputs: Inputs
    text: TextOptions
    options: TrainOptions
    run: RunOptions
    output: Path | None
    earlier: Earlier | None

    @property
    def threads(self) -> int:
        return self.run.threads or usable_cores()

    def teacher(self) -> AbstractContextManager[Teacher | None]:
        if self.options.teacher is None:
            return nullcontext()
        if self.text.of_items:
            raise OptionError(f"A {flag.teacher} knows words, and can say nothing of items' ids.")
        if self.text.stem:
            raise OptionError(f"A {flag.teacher} does not know stems. Use {flag.lemmas} instead.")
        return open_teacher(self.options.teacher, self.threads)

    def cluster(self) -> AbstractContextManager[Engine | None]:
        """A cluster is reached before the text is read, so that a wrong address fails at once."""
        if self.run.cluster in (None, ""):
            return nullcontext()
        from w2v_cli.training.cluster.connection import cluster_engine

        return cluster_engine(self.run.cluster, self.options, self.threads)

    def read(self) -> Corpus:
        inputs, earlier, is_taught = self.inputs, self.earlier, self.options.teacher is not None

        def rules_from(options: TextOptions) -> TextRules:
            asked = rules_for(options)
            is_inherited = earlier and not isinstance(inputs, TokenLists)
            return inherited_rules(earlier, asked) if earlier and is_inherited else asked

        return read_corpus(
            inputs,
            self.text,
            rules_from=rules_from,
            default_min_count=defaults.taught_min_count
            if is_taught
            else defaults.default_min_count,
            keep=earlier.model.vocabulary.index if earlier else (),
            by_document=self.options.bootstrap,
            hold_out_last=self.options.hold_out_last,
            threads=self.run.threads,
        )

    def check_feasible(
        self, corpus: Corpus, recipe: Recipe, distillation: Distillation | None
    ) -> None:
        if corpus.ids.size == 2 * corpus.tokens_kept:  # every word is followed by a break
            raise DataError(
                "The text has no pairs: no line keeps two words. Put a sentence or more on each "
                f"line, use {flag.context('paragraphs')}, or lower {flag.min_count}. A log of "
                f"events needs {flag.tokenizer('items')} and {flag.group_by}."
            )
        objective_of(recipe).check_cost(corpus.vocabulary.counts, recipe)
        words = len(corpus.vocabulary)
        if self.options.bootstrap:
            check_documents(corpus)
        if self.run.memory_check:
            self._check_memory(words, corpus.ids.size, recipe)
        if self.run.memory_check and distillation:
            distillation.check_memory(words)
        if self.output:
            self._check_disk(words, distillation.dim if distillation else recipe.dim, self.output)

    def _check_memory(self, words: int, tokens: int, recipe: Recipe) -> None:
        matrices = 2 * 4 * words * objective_of(recipe).row_length(recipe.dim, recipe.engine)
        pairs_per_token = recipe.window * (2 if recipe.fixed_window else 1)
        pair_bytes = 4 if words <= recipe.shards << 16 else 8
        pairs = 2 * pair_bytes * min(tokens, recipe.round_size) * pairs_per_token  # of two rounds
        if self.run.cluster:  # the workers hold the pairs, and fetched weights arrive as a copy
            matrices, pairs = 2 * matrices, 0
        if self.options.subwords:  # the n-grams are held in 16 and in 32 bits
            matrices += (4 * words + 6 * _ngrams(words)) * recipe.dim
        if self.options.runs > 1:  # each run in 16 bits, three sums, and a run's rotated copy
            matrices += (2 * self.options.runs + 16) * words * recipe.dim
        remedy = _smaller_model() if matrices > pairs else f"A lower {flag.round_size}"
        require_memory(
            matrices + pairs,
            f"Training {words:,} words × {recipe.dim:,}",
            f"{remedy} makes it smaller. If the system can free more than that, add "
            f"{flag.memory_check(False)}.",
        )

    def _check_disk(self, words: int, dim: int, output: Path) -> None:
        needed, free = 2 * 4 * words * dim, shutil.disk_usage(output.resolve().parent).free
        needed += (4 * words + 2 * _ngrams(words)) * dim if self.options.subwords else 0
        needed += 2 * self.options.runs * words * dim if self.options.runs > 1 else 0
        if needed > free:
            raise DataError(
                f"The model needs {size_of(needed)} of disk space, and {size_of(free)} is free for "
                f"{output}. Free some, or choose another path. {_smaller_model()} makes it smaller."
            )

    def checkpoint(self, corpus: Corpus, recipe: Recipe) -> Checkpoint | None:
        options, stored = self.options, self.stored_options(corpus, recipe)
        identity = {
            "init": self.earlier.digest if self.earlier else None,
            "runs": 1,
            "digest": corpus.digest,
            **stored,
            "release": __version__,
        }
        if options.bootstrap:
            identity["document_ends"] = zlib.crc32(corpus.document_ends.tobytes())
        if options.runs > 1:  # each run that has ended was blended with its spelling, or not
            identity |= {"subwords": options.subwords, "ngrams": str(options.lengths)}
        return Checkpoint(self.output, identity, self.run.checkpoint_every) if self.output else None

    def stored_options(self, corpus: Corpus, recipe: Recipe) -> dict[str, Any]:
        text, used = self.text, objective_of(recipe).options_in_use(recipe)
        limits = {"min_count": corpus.min_count, "max_vocab": text.max_vocab}
        held_out = {
            "hold_out_last": True,
            "group_by": " / ".join(text.group_by) or None,
            "order_by": text.order_by,
        }
        stored = {**used, **limits, "context": text.context, **_run_options(self.options)}
        if text.markup != "auto":
            stored["markup"] = text.markup
        if self.options.init is not None and self.options.kept:
            stored["keep_old"] = self.options.kept
        return stored | held_out if self.options.hold_out_last else stored

    def announce(self, corpus: Corpus, recipe: Recipe) -> None:
        options, text = self.options, self.text
        used = objective_of(recipe).options_in_use(recipe)
        shown = {name: used[name] for name in _ANNOUNCED} | _run_options(options)
        what = " with the softmax" if used.get("loss_function") else ""
        what += "" if options.teacher is None else ", to join to the teacher's vectors,"
        what += "" if used["engine"] == "numba" else f" on the {used['engine']} engine"
        log.info(f"Training {used['arch']}{what} with {as_flags(shown)}")
        if options.runs > 1 and options.init is not None:
            log.warning(
                f"All the runs start from {flag.init}, so they cannot show that model's own noise."
            )
        is_alone = options.teacher is None and options.init is None and not text.of_items
        if is_alone and corpus.tokens_read < _ENOUGH_TEXT:
            log.info(
                f"{corpus.tokens_read:,} words are too few for good neighbours, which take about a "
                f"million. Add text, learn from a {flag.teacher}, or go on from larger vectors "
                f"with {flag.init}."
            )


def _run_options(options: TrainOptions) -> dict[str, Any]:
    return {"runs": options.runs, "bootstrap": options.bootstrap} if options.runs > 1 else {}


def _ngrams(words: int) -> int:
    """An estimate of how many n-grams get a vector."""
    return 2 * min(words, FITTED_WORDS)


def _smaller_model() -> str:
    return f"A lower {flag.dim}, a higher {flag.min_count} or a {flag.max_vocab}"
