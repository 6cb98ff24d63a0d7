from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated

from w2v_cli.cli.batch import answer_all, row_finder, stdin_lines
from w2v_cli.cli.shared import ModelFile, OutputFormat, Top
from w2v_cli.errors import OptionError
from w2v_cli.model.queries import Query, Ranking, by_context, by_cosine, rank
from w2v_cli.options import Option


def run(
    source: ModelFile,
    word: Annotated[
        tuple[str, ...],
        Option("Each is a query; - reads one a line.", positional=True, metavar="WORD..."),
    ] = (),
    every: Annotated[bool, Option("Query every word of the model.", flag="all")] = False,
    to: Annotated[str | None, Option("Score only this word.", metavar="WORD")] = None,
    plus: Annotated[
        tuple[str, ...], Option("Add this word's unit vector. May repeat.", metavar="WORD")
    ] = (),
    minus: Annotated[
        tuple[str, ...], Option("Subtract this word's unit vector. May repeat.", metavar="WORD")
    ] = (),
    contexts: Annotated[
        bool, Option("Rank by σ(u·v), the probability of being a true context.")
    ] = False,
    top: Top = 10,
    format: OutputFormat = None,
) -> None:
    """List the words nearest to a word, by cosine.

    Examples:
      w2v similar cat
      w2v similar cat --to dog
      w2v similar paris --minus france --plus italy
      cut -f1 words.tsv | w2v similar - -n 3
    """
    if not word and not every:
        word, plus = plus[:1], plus[1:]
    if bool(word) == every:
        raise OptionError("Give either a WORD or --all, as in: w2v similar cat")
    if contexts and (plus or minus):
        raise OptionError("--contexts takes single words, so leave out --plus and --minus.")
    model = source.load()
    added, subtracted = tuple(map(model.row, plus)), tuple(map(model.row, minus))
    row = row_finder(model)
    only = None if to is None else model.row(to)
    scorer = by_context if contexts else by_cosine
    arithmetic = "".join([f" + {other}" for other in plus] + [f" - {other}" for other in minus])

    def answer(queries: Sequence[Query]) -> Iterable[Ranking]:
        return rank(model, queries, top, scorer, keep_inputs=contexts, only=only)

    answer_all(
        model.words if every else _with_stdin(word),
        lambda text: Query((row(text), *added), subtracted),
        answer,
        format,
        label=lambda text: text + arithmetic,
    )


def _with_stdin(words: Sequence[str]) -> Iterator[str]:
    for word in words:
        yield from stdin_lines() if word == "-" else [word]
