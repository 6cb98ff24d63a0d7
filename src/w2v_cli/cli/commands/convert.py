from pathlib import Path
from typing import Annotated, Any

from w2v_cli.api.convert import convert
from w2v_cli.cli.wiring import calls
from w2v_cli.options import Option


@calls(convert)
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
    **options: Any,
) -> None:
    """Convert vectors between our format and those of other tools.

    Examples:
      w2v convert model.npz vectors.bin
      w2v convert cc.fr.300.vec.gz french.npz --limit 200000
      w2v convert model.npz small.npz --dtype int8 --vectors-only
      w2v convert glove.txt guessing.npz --subwords
      w2v convert model.npz projector.tsv --limit 10000
    """
    convert(source, output, **options)
