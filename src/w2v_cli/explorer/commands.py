"""The command `explore`."""

from pathlib import Path
from typing import Annotated

from w2v_cli.base.options import DefaultOutput, Option
from w2v_cli.cli.arguments import DEFAULT_MODEL, ModelPaths, Output
from w2v_cli.explorer.explore import explore
from w2v_cli.jobs.registry import command


@command("explore", calls=explore, common="model output in frequent include stopwords title")
def run_explore(
    model: ModelPaths = (DEFAULT_MODEL,),
    output: Output = DefaultOutput("explore.html"),
    within: Annotated[
        tuple[Path, ...],
        Option("Add passages from this corpus. May repeat.", flag="in", metavar="CORPUS"),
    ] = (),
    **flags: object,
) -> None:
    """Write a web page on which anyone can browse a model.

    It is one file, and needs no server and no network. --stopwords leaves words off the page. The
    other options for reading text apply to --in. With several models, give an --in for each, in
    the same order, or one corpus whose folders or --metadata have the models' names.

    Analogies and axes use vectors rounded to 16 bits, so two answers that nearly tie may change
    places. The page can hold 50,000 words, or 2,000 of a sparse model.

    Examples:
      w2v explore -o page.html
      w2v explore -o page.html --in novels/ --title "Words of the novels"
      w2v explore -m 1900s.npz -m 2000s.npz --in 1900s/ --in 2000s/
    """
    explore(model, output, corpus=within or None, **flags)
