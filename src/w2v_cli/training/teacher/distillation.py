"""The teacher's part in a run: what it is asked before training, and the model made after it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from w2v_cli.base.arrays import Floats
from w2v_cli.base.memory import require_memory
from w2v_cli.base.messages import flag, log
from w2v_cli.base.progress import Progress, report_progress
from w2v_cli.model.model import Model
from w2v_cli.reading.corpus.reading import Corpus
from w2v_cli.training.options import DEFAULT_DIM, TAUGHT_DIM, RunOptions, TrainOptions
from w2v_cli.training.subwords import with_subwords
from w2v_cli.training.teacher.answers import answers_path, ask_all, first_answers
from w2v_cli.training.teacher.fit import taught
from w2v_cli.training.teacher.loading import Teacher
from w2v_cli.training.teacher.questions import Questions, choose


@dataclass(frozen=True, eq=False)
class Distillation:
    teacher: Teacher
    options: TrainOptions
    questions: Questions
    sample: Floats

    @classmethod
    def plan(cls, teacher: Teacher, corpus: Corpus, options: TrainOptions) -> Self:
        questions = choose(corpus, options.teacher_budget, teacher.longest, options.seed)
        return cls(teacher, options, questions, first_answers(teacher, corpus.vocabulary.words))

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

    def ask(self, output: Path | None, run: RunOptions) -> Floats:
        questions, path = self.questions, output and answers_path(output)
        log.info(
            f"Asking {self.teacher.record.name} about {questions.words:,} words and "
            f"{len(questions.passages):,} passages."
        )
        return ask_all(self.teacher, questions, self.sample, path, run.resume)

    def model(self, own: Model, answers: Floats, threads: int) -> Model:
        report_progress(Progress("Fitting to the teacher"))
        model = taught(own, self.questions, answers, self.dim, threads)
        model = replace(model, teacher=self.teacher.record)
        options = self.options
        return with_subwords(model, options.lengths, threads) if options.subwords else model
