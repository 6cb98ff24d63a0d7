"""The options of every command that reads a corpus."""

import re
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import flag
from w2v_cli.base.options import NotWith, Option, Options, Without, word_list
from w2v_cli.reading.tables.dates import CALENDAR

DocumentUnit: TypeAlias = Literal["files", "paragraphs", "lines"]
Tokenizer: TypeAlias = Literal["words", "whitespace", "icu", "items"]
ITEMS: Tokenizer = "items"

FOR_TABLES = ("header", "column", "id_column", "where", "metadata", "group_by", "order_by", "bin")
FOR_FILES = ("markup", *FOR_TABLES, "documents", "context")
"""The options that say which text a corpus's files hold, and how it is divided."""

DIVIDING = ("context", "documents", "markup")
"""An index records these, so that its text is read again as it was."""

SELECTING = ("column", "where", "group_by", "bin", "documents")
"""Those of them that choose among the texts. The others only describe the files."""

Encoding: TypeAlias = Annotated[
    str, Option("How the text files are encoded, such as cp1252 or utf-16.", metavar="NAME")
]


Stopwords: TypeAlias = Annotated[
    tuple[str, ...] | None,
    word_list("Leave out these words, or a language's list, such as 'english'."),
]


class TextOptions(Options):
    tokenizer: Annotated[
        Literal["auto", Tokenizer],
        Option(
            "Words, hashtags and emoji; whatever white space separates; ICU's words, which auto "
            "takes for Chinese, Japanese and Thai; or each cell of a log, exactly as written."
        ),
    ] = "auto"
    keep_case: Annotated[bool, Option("Do not lower-case.")] = False
    language: Annotated[
        str | None,
        Option("Follow a language's spelling: tr for I and ı, ru for ё.", metavar="CODE"),
    ] = None
    strip_accents: Annotated[bool, Option("Read é as e, and œ as oe.")] = False
    lemmas: Annotated[
        str | None,
        Option("Count words as their dictionary forms in this language.", metavar="LANG"),
    ] = None
    stem: Annotated[
        str | None,
        Option("Reduce words to stems in a language, such as 'english'.", metavar="LANG"),
    ] = None
    encoding: Encoding = "utf-8"
    markup: Annotated[
        Literal["auto", "html", "none"],
        Option(
            "Auto takes the text out of HTML, XML, subtitles and Gutenberg's books. "
            "html treats every cell and line as HTML, and not only the plain cases."
        ),
    ] = "auto"
    header: Annotated[
        bool, Option("A table starts with a header row. Without one, its columns are 1, 2, 3.")
    ] = True
    column: Annotated[
        tuple[str, ...],
        Option(
            "The text's column, if it is not found. May repeat.",
            metavar="NAME",
        ),
    ] = ()
    id_column: Annotated[
        str | None,
        Option("The column that names each document, if not 'id'.", metavar="NAME"),
        NotWith("group_by"),
    ] = None
    where: Annotated[
        tuple[str, ...],
        Option("Keep rows with COL=VALUE or COL=LOW..HIGH. May repeat.", metavar="COL=VALUE"),
    ] = ()
    metadata: Annotated[
        Path | None,
        Option("A table with a row for each file, named in its column 'file'.", metavar="TABLE"),
    ] = None
    group_by: Annotated[
        tuple[str, ...],
        Option(
            "Rows or files with the same value here are one document. May repeat.", metavar="COL"
        ),
    ] = ()
    bin: Annotated[
        str | float | int | None,
        Option(
            "Group in bins of N, so that 10 gives decades; or by year, month, week or day.",
            metavar="N|UNIT",
        ),
    ] = None
    order_by: Annotated[
        str | None, Option("Put rows or files in order of this number or time.", metavar="COL")
    ] = None
    documents: Annotated[
        DocumentUnit | None,
        Option(
            "What a document is. Auto: a row, a context of a lone file, or a file.", none="auto"
        ),
    ] = None
    context: Annotated[
        Literal["auto", "lines", "paragraphs"],
        Option("What a window may not cross. Auto: lines, but paragraphs in hard-wrapped prose."),
    ] = "auto"
    stopwords: Stopwords = None
    phrases: Annotated[
        Path | None,
        Option("Join the phrases in this file, which `w2v phrases` writes.", metavar="FILE"),
    ] = None
    min_count: Annotated[
        int | None, Option("Drop words seen fewer times than this.", low=0, none="auto")
    ] = None
    max_vocab: Annotated[
        int | None, Option("Keep only this many of the most frequent words.", low=1)
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.min_count == 0:  # as in gensim, it keeps every word
            object.__setattr__(self, "min_count", 1)
        is_size = re.fullmatch(r"(?=.*[1-9])\d{0,15}(\.\d{1,9})?", str(self.bin))
        if self.bin not in (None, *CALENDAR) and not is_size:
            raise OptionError(
                f"{flag.bin} must be above 0, or {', '.join(CALENDAR)}; not {self.bin!r:.40}."
            )

    @property
    def of_items(self) -> bool:
        return self.tokenizer == ITEMS


_OF_DOCUMENTS = ("id_column", "documents")
_OF_A_MODEL = ("keep_case", "language", "phrases")
"""A model has its own. The other rules for words can be laid on another tool's vectors."""
_OF_RARE_WORDS = ("min_count", "max_vocab")
_OF_PROSE = ("markup", "context", "strip_accents", "lemmas", "stem", "stopwords", "documents")

# A job takes one of these, and so offers only the options that its way of reading uses.
RunningText: TypeAlias = Annotated[TextOptions, Without(*_OF_DOCUMENTS)]
UnreducedText: TypeAlias = Annotated[TextOptions, Without(*_OF_DOCUMENTS, "lemmas", "stem")]
TrainingText: TypeAlias = Annotated[TextOptions, Without("id_column")]
WholeText: TypeAlias = Annotated[TextOptions, Without(*_OF_RARE_WORDS)]
TextForModel: TypeAlias = Annotated[TextOptions, Without(*_OF_A_MODEL)]
WholeTextForModel: TypeAlias = Annotated[TextOptions, Without(*_OF_A_MODEL, *_OF_RARE_WORDS)]
Log: TypeAlias = Annotated[TextOptions, Without(*_OF_A_MODEL, *_OF_RARE_WORDS, *_OF_PROSE)]
