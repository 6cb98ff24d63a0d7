"""Specs: the lists of words that `bias` and `drift --toward` take, from YAML or a mapping."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import did_you_mean
from w2v_cli.base.options import path_of
from w2v_cli.reading.files.presets import WORD_LISTS, file_or_preset
from w2v_cli.reading.files.yaml_file import read_yaml

SpecLike: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]
MAX_GROUP = 5_000
"""The cosines among a group's words are held in memory."""
_REMARKS = ("name", "title", "description", "source")


@dataclass(frozen=True)
class Spec:
    origin: str
    """For messages."""
    values: dict[str, Any]

    @classmethod
    def read(cls, spec: SpecLike) -> "Spec":
        """Keys may be in either case, since the papers write X, Y, A and B."""
        if isinstance(spec, Mapping):
            origin, document = "The spec", spec
        elif isinstance(spec, str | os.PathLike):
            origin, document = os.fspath(spec), read_yaml(file_or_preset(path_of(spec), WORD_LISTS))
        else:
            raise OptionError(
                f"A spec is a YAML file's path, a preset's name or a dict, not {spec!r:.40}."
            )
        values = {str(key).lower(): value for key, value in document.items()}
        if len(values) < len(document):
            raise OptionError(f"{origin} has a key in both upper and lower case. Keep one.")
        return cls(origin, {key: value for key, value in values.items() if key not in _REMARKS})

    def expect(self, required: Sequence[str], optional: Sequence[str] = ()) -> None:
        known = [*required, *optional]
        keys = f"The keys are {', '.join(known)}."
        for key in self.values:
            if key not in known:
                hint = did_you_mean(key, known)
                raise OptionError(f"{self.origin}: unknown key {key[:40]!r}.{hint} {keys}")
        for key in required:
            if key not in self.values:
                raise OptionError(f"{self.origin} has no key {key!r}. {keys}")
            if not self._items(self.values[key], key):
                raise OptionError(f"{self.origin}: {key!r} is empty. List its words.")

    def words(self, key: str) -> list[str]:
        return [self._word(item, key) for item in self._items(self.values.get(key), key)]

    def groups(self, first: str, second: str) -> dict[str, list[str]]:
        """Two lists that stand against each other."""
        groups = {key: self.words(key) for key in (first, second)}
        for key, words in groups.items():
            if len(words) > MAX_GROUP:
                raise OptionError(
                    f"{self.origin}: {key!r} is over the limit of {MAX_GROUP:,} words."
                )
        if both := sorted(set(groups[first]) & set(groups[second])):
            raise OptionError(
                f"{self.origin}: {both[0]!r} is in both {first!r} and {second!r}. Keep it in one."
            )
        return groups

    def poles(self) -> dict[str, list[str]]:
        """The two ends of an axis, under any names; the positive end first."""
        keys = [key for key in self.values if key != "words"]
        if len(keys) != 2:
            raise OptionError(
                f"{self.origin} must hold two lists, such as `positive` and `negative`."
            )
        if keys in (["negative", "positive"], ["b", "a"]):
            keys.reverse()
        self.expect(keys, ["words"])
        return self.groups(*keys)

    def pairs(self, key: str) -> list[tuple[str, str]]:
        pairs = []
        for number, item in enumerate(self._items(self.values.get(key), key), 1):
            words = [self._word(word, key) for word in self._items(item, key)]
            if len(words) != 2 or words[0] == words[1]:
                raise OptionError(
                    f"{self.origin}: item {number} of {key!r} is not two different words. "
                    "Write each pair as `- [she, he]`."
                )
            pairs.append((words[0], words[1]))
        if len(pairs) > MAX_GROUP:
            raise OptionError(f"{self.origin}: {key!r} is over the limit of {MAX_GROUP:,} pairs.")
        return pairs

    def _items(self, value: Any, key: str) -> list[Any]:
        """A list, or the words of one typed without its brackets."""
        if value is None or isinstance(value, str):
            value = (value or "").split("," if "," in (value or "") else None)
        if isinstance(value, Mapping) or not isinstance(value, Iterable):
            raise OptionError(f"{self.origin}: {key!r} must be a list, as in [rose, tulip].")
        return [item for item in value if not isinstance(item, str) or item.strip()]

    def _word(self, item: Any, key: str) -> str:
        if not isinstance(item, str):
            raise OptionError(
                f"{self.origin}: {key!r} must hold only words, not {item!r:.40}. "
                "Put a word in quotes if it is a number, or has a colon or a bracket."
            )
        return item.strip()
