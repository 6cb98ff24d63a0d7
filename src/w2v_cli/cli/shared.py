"""Options that many commands have."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeAlias

from w2v_cli.cli.output import Format
from w2v_cli.formats.models import load_model
from w2v_cli.model.model import Model
from w2v_cli.options import Option, Options
from w2v_cli.text.options import Encoding

CorpusPaths: TypeAlias = Annotated[
    list[Path],
    Option("Files, folders, or - for standard input.", positional=True, metavar="CORPUS..."),
]
Output: TypeAlias = Annotated[Path, Option("The file to write.", short="-o", writes=True)]
Top: TypeAlias = Annotated[
    int | None, Option("Rows to print, or 'all'.", low=0, none="all", short="-n")
]
OutputFormat: TypeAlias = Annotated[
    Format | None, Option("Auto: a table on a terminal, otherwise TSV with no header.", none="auto")
]


@dataclass(frozen=True, kw_only=True)
class ModelFile(Options):
    model: Annotated[
        Path,
        Option("A model, or a word2vec, GloVe or fastText file.", short="-m", env="W2V_MODEL"),
    ] = Path("model.npz")
    encoding: Encoding = "utf-8"

    def load(self) -> Model:
        return load_model(self.model, self.encoding)
