"""The arguments that many commands have: where their input is, and where their output goes."""

from pathlib import Path
from typing import Annotated, TypeAlias

from w2v_cli.base.options import Option
from w2v_cli.cli.output import Format

DEFAULT_MODEL = Path("model.npz")
_CORPUS = Option("Files, folders, or - for standard input.", positional=True, metavar="CORPUS...")

CorpusPaths: TypeAlias = Annotated[tuple[Path, ...], _CORPUS]
ModelPath: TypeAlias = Annotated[
    Path,
    Option(
        "A model, another tool's vectors, or hf://OWNER/REPO/FILE.", short="-m", env="W2V_MODEL"
    ),
]
ModelPaths: TypeAlias = Annotated[
    tuple[Path, ...],
    Option("A model or a vector file. Repeat it to compare.", short="-m", env="W2V_MODEL"),
]
Output: TypeAlias = Annotated[Path, Option("The file to write.", short="-o", writes=True)]
FORMATS = "table (on a terminal), tsv (otherwise; it has no header), csv, json, markdown"
OutputFormat: TypeAlias = Annotated[
    Format | None, Option(f"{FORMATS} or latex.", none="auto", metavar="NAME")
]
