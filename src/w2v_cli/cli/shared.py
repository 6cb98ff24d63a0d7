"""The arguments that many commands have: where their input is, and where their output goes."""

from pathlib import Path
from typing import Annotated, TypeAlias

from w2v_cli.cli.output import Format
from w2v_cli.options import Option

DEFAULT_MODEL = Path("model.npz")
_CORPUS = Option("Files, folders, or - for standard input.", positional=True, metavar="CORPUS...")

CorpusPaths: TypeAlias = Annotated[tuple[Path, ...], _CORPUS]
ModelPath: TypeAlias = Annotated[
    Path, Option("A model, or a word2vec, GloVe or fastText file.", short="-m", env="W2V_MODEL")
]
ModelPaths: TypeAlias = Annotated[
    tuple[Path, ...],
    Option("A model or a vector file. Repeat it to compare.", short="-m", env="W2V_MODEL"),
]
Output: TypeAlias = Annotated[Path, Option("The file to write.", short="-o", writes=True)]
OutputFormat: TypeAlias = Annotated[
    Format | None, Option("Auto: a table on a terminal, otherwise TSV with no header.", none="auto")
]
