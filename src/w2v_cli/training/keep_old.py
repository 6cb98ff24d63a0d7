"""`--keep-old`: how far an update's known words are pulled back toward their earlier vectors."""

from typing import Literal, TypeAlias

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import flag

KeepOld: TypeAlias = float | Literal["auto"]


def parse_keep_old(given: str | float) -> KeepOld:
    if given == "auto":
        return "auto"
    try:
        share = float(given)
    except (TypeError, ValueError):
        share = np.nan
    if isinstance(given, bool) or not 0 <= share <= 1:
        raise OptionError(f"{flag.keep_old} must be from 0 to 1, or 'auto', not {given!r:.40}.")
    return share


def kept_shares(keep_old: KeepOld, old_counts: Ints, new_counts: Ints) -> Floats:
    """Auto weighs a word's two vectors by the text that each was learned from."""
    auto = old_counts / (old_counts + new_counts)
    shares: Floats = (auto if keep_old == "auto" else np.full(len(auto), keep_old)).astype("f4")
    return shares
