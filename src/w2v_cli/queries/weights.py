"""Words with weights, which a program may give for `plus` and `minus`."""

import math
import numbers
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from w2v_cli.base.errors import OptionError
from w2v_cli.base.options import Typed
from w2v_cli.model.lookup import checked_word

WeightedWords: TypeAlias = str | Iterable[str | tuple[str, float]] | Mapping[str, float]


class _Weighted(str):
    weight: float


def with_weights(words: Any) -> Any:
    """A dict's words, or those of `(word, weight)` pairs, as strings that `weight_of` can read."""
    if isinstance(words, str | Typed) or not isinstance(words, Iterable):
        return words
    given = words.items() if isinstance(words, Mapping) else words
    return [_weighted(*each) if _is_pair(each) else each for each in given]


def _is_pair(given: object) -> bool:
    return isinstance(given, list | tuple) and len(given) == 2


def _weighted(word: str, weight: object) -> str:
    if not isinstance(weight, numbers.Real) or not math.isfinite(weight):
        raise OptionError(f"The weight of {word!r:.80} must be a number, not {weight!r:.40}.")
    weighted = _Weighted(checked_word(word))
    weighted.weight = float(weight)
    return weighted


def weight_of(word: str) -> float:
    return word.weight if isinstance(word, _Weighted) else 1.0


def as_term(word: str) -> str:
    """As it stands in a sum, such as `0.5*king`."""
    return str(word) if weight_of(word) == 1 else f"{weight_of(word):g}*{word}"
