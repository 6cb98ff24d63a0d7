"""A corpus as a model reads it, with the columns that describe its documents."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

from w2v_cli.base.errors import DataError
from w2v_cli.base.idle import refuse, used
from w2v_cli.base.messages import flag, log
from w2v_cli.embedding.means import KnownWords
from w2v_cli.embedding.texts import Texts, rules_of
from w2v_cli.model.model import Model
from w2v_cli.reading.corpus.groups import Groups, groups_of
from w2v_cli.reading.corpus.reading import Corpus, Inputs, read_corpus
from w2v_cli.reading.tables.typed_cells import as_values
from w2v_cli.reading.text.options import TextOptions


@dataclass(frozen=True, eq=False)
class AnnotatedCorpus:
    inputs: Inputs
    text: TextOptions
    columns: Mapping[str, str]
    """Each with the flag that asks for it. With the two above, they read the same again."""
    corpus: Corpus
    model: Model
    words: KnownWords
    groups: Groups | None

    def word(self, place: int) -> str:
        """The known word at this place."""
        return self.model.words[int(self.words.rows[place])]

    def warn_of_parts(self, remedy: str) -> None:
        """Before documents are counted as independent."""
        if self.text.documents in ("lines", "paragraphs"):
            log.warning(
                f"The {self.text.documents} of one text are alike but count as independent, so "
                f"the result looks surer than it is. {remedy}"
            )

    def cells(self, column: str) -> list[str]:
        return _cells(self.corpus, self.columns, column)

    def values(self, column: str) -> Sequence[object]:
        """Its cells, with the types that they had in a data frame."""
        return as_values(self.cells(column), self.corpus.cell_kinds.get(column, ""))


@contextmanager
def read_annotated(
    model: Model,
    inputs: Inputs,
    text: TextOptions,
    by: Sequence[str],
    others: Mapping[str, str],
    with_texts: bool = False,
) -> Iterator[AnnotatedCorpus]:
    """`--bin` serves `by` if there is one, and otherwise `--group-by`."""
    model.require_dense("Giving each use a vector")
    columns, bin = {**others, **dict.fromkeys(by, flag.by)}, text.bin
    if by:
        used("bin")
    elif not text.group_by:
        refuse("bin", when=f"without {flag.by} or {flag.group_by}")
    text = replace(text, min_count=1, bin=None if by else bin)
    rules_from = partial(rules_of, model)
    with read_corpus(
        inputs,
        text,
        rules_from=rules_from,
        by_document=True,
        columns=columns,
        as_written=True,
        with_texts=with_texts,
    ) as corpus:
        texts = Texts.of(corpus)._replace(terms=corpus.rules.reduce(corpus.vocabulary.words))
        # Guessing every rare word from its spelling would take far longer than reading.
        words = KnownWords.of(replace(model, subwords=None, names=None), texts)
        if not len(words.rows):
            raise DataError("The model knows no word of these documents. Is it the right model?")
        groups = (
            groups_of({name: _cells(corpus, columns, name) for name in by}, flag.by, bin)
            if by
            else None
        )
        if groups:
            groups.warn_of_odd_value()
        yield AnnotatedCorpus(inputs, text, columns, corpus, model, words, groups)


def _cells(corpus: Corpus, columns: Mapping[str, str], column: str) -> list[str]:
    place = list(columns).index(column)
    return [cells[place] for cells in corpus.document_cells]
