"""The command `convert`."""

from pathlib import Path
from typing import Annotated

from w2v_cli.base.options import Option
from w2v_cli.conversion.convert import convert
from w2v_cli.jobs.registry import command


@command(
    "convert",
    calls=convert,
    common="limit dtype vectors-only normalize index names subwords encoding",
)
def run_convert(
    source: Annotated[
        Path, Option("A model or a vector file.", positional=True, metavar="IN", flag="input")
    ],
    output: Annotated[
        Path,
        Option(
            "The file to write: .npz, .bin, .vec, .txt, .tsv, .npy or .parquet.",
            positional=True,
            metavar="OUT",
            writes=True,
        ),
    ],
    **flags: object,
) -> None:
    """Export, import or shrink vectors.

    An input's format is known by its content. Only an .npz can hold a sparse model. int8 has a
    scale for each word, and going back to float32 does not restore the lost digits. With --limit,
    a model with subwords guesses the words that were cut.

    Examples:
      w2v convert model.npz vectors.bin
      w2v convert cc.fr.300.vec.gz french.npz --limit 200000
      w2v convert model.npz small.npz --dtype int8 --vectors-only
      w2v convert model.npz vectors.parquet --normalize
      w2v convert model.npz static --layout model2vec
    """
    convert(source, output, **flags)
