import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from w2v_cli.cli import console
from w2v_cli.errors import DataError, OptionError
from w2v_cli.formats.models import (
    NPZ,
    PROJECTOR,
    check_model_output,
    format_of,
    load_model,
    save_model,
)
from w2v_cli.formats.projector import metadata_path
from w2v_cli.model.model import Model
from w2v_cli.options import Option
from w2v_cli.text.options import Encoding


def run(
    source: Annotated[
        Path, Option("A model or a vector file.", positional=True, metavar="IN", flag="input")
    ],
    output: Annotated[
        Path,
        Option(
            "The file to write: .npz, .bin, .vec, .txt, or .tsv for the Embedding Projector.",
            positional=True,
            metavar="OUT",
            writes=True,
        ),
    ],
    limit: Annotated[int | None, Option("Keep only the first N words.", low=1, none="all")] = None,
    header: Annotated[bool, Option("Start a text file with its size. GloVe's do not.")] = True,
    underscores: Annotated[bool, Option("Write _ for each space or tab in a word.")] = False,
    encoding: Encoding = "utf-8",
) -> None:
    """Convert vectors between our format and those of other tools.

    Examples:
      w2v convert model.npz vectors.bin
      w2v convert cc.fr.300.vec.gz french.npz --limit 200000
      w2v convert model.npz projector.tsv --limit 10000
    """
    format, written = format_of(output, header), str(output)
    if format == NPZ and output.suffix.lower() != NPZ:
        raise OptionError(f"{output} names no format. End it in .npz, .bin, .vec, .txt or .tsv.")
    check_model_output(output, [source])
    if format == PROJECTOR:
        written += f" and {metadata_path(output)}"
    model = load_model(source, encoding, limit=limit)
    save_model(_with_underscores(model) if underscores else model, output, header=header)
    format = format if header else "GloVe"
    console.note(f"Wrote {len(model.words):,} words × {model.dim:,} to {written} ({format}).")


def _with_underscores(model: Model) -> Model:
    words = [re.sub(r"[\s\0]", "_", word, flags=re.ASCII) for word in model.words]
    word, times = Counter(words).most_common(1)[0]
    if times > 1:
        raise DataError(f"With --underscores, two words would be {word!r}. Save as .npz instead.")
    return replace(model, vocabulary=replace(model.vocabulary, words=words))
