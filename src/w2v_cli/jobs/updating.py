"""The options of the commands that save documents."""

from pathlib import Path
from typing import Annotated

from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import flag
from w2v_cli.base.options import Option, Options, word_list
from w2v_cli.jobs.inputs import LoadedModel


class Updating(Options):
    keep: Annotated[
        tuple[str, ...],
        Option("Store this column with each document, or its 'text'. May repeat.", metavar="COL"),
    ] = ()
    init: Annotated[
        Path | LoadedModel | None,
        Option("Add to these saved documents, and replace those of the same name.", metavar="FILE"),
    ] = None
    drop: Annotated[tuple[str, ...], word_list("Remove these documents from --init.")] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.drop and self.init is None:
            raise OptionError(f"{flag.drop} needs the saved documents, as {flag.init}.")
