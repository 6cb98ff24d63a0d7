"""Windows over the sampled words, inside a kernel."""

from w2v_cli.arrays import Ints
from w2v_cli.jit import helper


@helper
def window_of(words: Ints, centre: int, reach: int) -> tuple[int, int]:
    """The first and last position of a window, which stops short of any break."""
    first = last = centre
    while first > centre - reach and words[first - 1] >= 0:
        first -= 1
    while last < centre + reach and words[last + 1] >= 0:
        last += 1
    return first, last
