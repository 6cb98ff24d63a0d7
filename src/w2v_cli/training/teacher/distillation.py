"""The teacher's part in a run: what it is asked before training, and the model made after it.

Each answer goes to disk as it comes, so that none is asked for twice.
"""

import functools
import hashlib
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO, Self

import numpy as np

from w2v_cli.base.arrays import Floats
from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.memory import require_memory
from w2v_cli.base.messages import flag, log, reason
from w2v_cli.base.progress import Progress, report_progress
from w2v_cli.base.threads import ordered_map
from w2v_cli.model.model import Model
from w2v_cli.reading.corpus.reading import Corpus
from w2v_cli.training.options import DEFAULT_DIM, TAUGHT_DIM, TrainOptions
from w2v_cli.training.subwords import with_subwords
from w2v_cli.training.teacher.fit import taught
from w2v_cli.training.teacher.loading import Teacher
from w2v_cli.training.teacher.questions import Questions, choose, cost_of

_SAMPLE_WORDS = 8


def answers_path(output: Path) -> Path:
    return output.with_name(output.name + ".teacher.checkpoint")


@dataclass(frozen=True, eq=False)
class Distillation:
    teacher: Teacher
    options: TrainOptions
    questions: Questions
    sample: Floats
    """The answers to a few words. They show its width, and tell it from another of its name."""

    @classmethod
    def plan(cls, teacher: Teacher, corpus: Corpus, options: TrainOptions) -> Self:
        questions = choose(corpus, options.teacher_budget, teacher.longest, options.seed)
        words = corpus.vocabulary.words
        sample = teacher.ask(words[:: max(1, len(words) // _SAMPLE_WORDS)][:_SAMPLE_WORDS])
        return cls(teacher, options, questions, sample)

    @property
    def dim(self) -> int:
        return self.options.dim or TAUGHT_DIM

    def own_options(self) -> TrainOptions:
        """For the corpus's own vectors, which make up whatever width the teacher lacks."""
        dim = max(DEFAULT_DIM, self.dim - self.sample.shape[1])
        return replace(self.options, dim=dim, subwords=False, ngrams=None)

    def check_memory(self, words: int) -> None:
        width, texts = self.sample.shape[1], len(self.questions.texts)
        require_memory(
            4 * words * (width + self.dim + 3 * DEFAULT_DIM) + 18 * texts * width,
            f"Fitting {words:,} words to {texts:,} answers",
            f"A higher {flag.min_count} or a lower {flag.teacher_budget} makes it smaller. If the "
            f"system can free more than that, add {flag.memory_check(False)}.",
        )

    def ask(self, output: Path | None, resume: bool) -> Floats:
        """float16, texts × width. The file has a digest of the texts, the sample and these rows."""
        teacher, questions, sample = self.teacher, self.questions, self.sample
        texts, path = questions.texts, output and answers_path(output)
        log.info(
            f"Asking {teacher.record.name} about {questions.words:,} words and "
            f"{len(questions.passages):,} passages."
        )
        answers = np.empty((len(texts), sample.shape[1]), np.float16)
        digest = hashlib.sha256("\n".join([repr(teacher.record), *texts]).encode()).digest()
        with _open(path) as file:
            done = _restore(file, digest, sample, answers)
            if done:
                log.info(f"Took {done:,} of the teacher's {len(texts):,} answers from {path}.")
            elif done is None and resume:
                raise OptionError(
                    f"{path} is of another teacher, text or {flag.teacher_budget}. Resume with the "
                    f"same, or start afresh with {flag.resume(False)}."
                )
            batches = list(questions.batches(done or 0))
            done = len(texts) - sum(map(len, batches))
            header = digest + sample.tobytes()
            file.truncate(file.seek(len(header) + answers[:done].nbytes if done else 0))
            total, heard = cost_of(texts), cost_of(texts[:done])
            try:
                report_progress(Progress("Asking the teacher", heard, total, "words"))
                asked = ordered_map(teacher.ask, batches, teacher.threads)
                for batch, rows in zip(batches, asked, strict=True):
                    if rows.shape[1] != sample.shape[1]:
                        raise DataError("The teacher's answers must all be of one length.")
                    if not done:
                        _check_variety(rows)
                        _append(file, header)
                    _append(file, rows.tobytes() if path else b"")
                    answers[done : done + len(rows)] = rows
                    done, heard = done + len(rows), heard + cost_of(batch)
                    report_progress(Progress("Asking the teacher", heard, total, "words"))
            except KeyboardInterrupt:
                if path and done:
                    log.warning(f"Stopped early. Add {flag.resume} to go on from {path}.")
                raise
        return answers

    def model(self, own: Model, answers: Floats, threads: int) -> Model:
        report_progress(Progress("Fitting to the teacher"))
        model = taught(own, self.questions, answers, self.dim, threads)
        model = replace(model, teacher=self.teacher.record)
        options = self.options
        return with_subwords(model, options.lengths, threads) if options.subwords else model


@contextmanager
def _open(path: Path | None) -> Iterator[BinaryIO]:
    try:
        private = functools.partial(os.open, mode=0o600)  # the answers tell much of the text
        file: BinaryIO = open(path, "a+b", 0, opener=private) if path else io.BytesIO()  # noqa: SIM115
    except OSError as error:
        raise DataError(f"Cannot write {path}: {reason(error)}.") from error
    try:
        with file:
            yield file
    finally:
        if path and path.exists() and not path.stat().st_size:
            path.unlink()


def _restore(file: BinaryIO, digest: bytes, sample: Floats, answers: Floats) -> int | None:
    """How many whole answers the file gave; or None if they are to other questions."""
    file.seek(0)
    saved = memoryview(file.read())
    if len(saved) <= (start := len(digest) + sample.nbytes):
        return 0
    saved_sample = np.frombuffer(saved[len(digest) : start], np.float16).reshape(sample.shape)
    if saved[: len(digest)] != digest or not np.allclose(saved_sample, sample, atol=0.005):
        return None
    done = min(len(answers), (len(saved) - start) // answers[0].nbytes)
    answers[:done].reshape(-1)[:] = np.frombuffer(saved, np.float16, answers[:done].size, start)
    return done


def _append(file: BinaryIO, data: bytes) -> None:
    try:
        while data:
            data = data[file.write(data) :]
    except OSError as error:
        raise DataError(
            f"Cannot write {file.name}: {reason(error)}. Make room, and add {flag.resume}."
        ) from error


def _check_variety(answers: Floats) -> None:
    """A model whose tokenizer is missing may load all the same, and know no word."""
    if len(answers) > 1 and np.ptp(answers, axis=0).max() < 1e-3:
        raise DataError(
            f"The teacher gives the same answer to {len(answers):,} different texts, so it has "
            "nothing to teach. Are its files whole, and does it know this language?"
        )
