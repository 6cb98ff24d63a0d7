from pathlib import Path
from typing import Annotated, Any

from w2v_cli.api.explore import explore
from w2v_cli.cli import console
from w2v_cli.cli.shared import DEFAULT_MODEL, ModelPaths, Output
from w2v_cli.cli.wiring import calls
from w2v_cli.options import Option


@calls(explore)
def run(
    model: ModelPaths = (DEFAULT_MODEL,),
    output: Output = Path("explore.html"),
    within: Annotated[
        tuple[Path, ...],
        Option("Add passages from this corpus. May repeat.", flag="in", metavar="CORPUS"),
    ] = (),
    **options: Any,
) -> None:
    """Write a page on which anyone can explore a model.

    It is one file, and needs no server and no network. --stopwords leaves words off the page. The
    other options for reading text apply to --in.

    Examples:
      w2v explore -o page.html
      w2v explore -o page.html --in novels/ --title "Words of the novels"
      w2v explore -m 1900s.npz -m 2000s.npz -o change.html
    """
    with console.show_progress() as progress:
        explore(model, output, corpus=within or None, progress=progress, **options)
