"""What the public functions accept as a corpus, and as one model or several."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count, islice
from pathlib import Path
from typing import Any, Protocol, TypeAlias

from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.frames import TEXTS, as_path, is_columns, is_frame
from w2v_cli.base.messages import flag
from w2v_cli.base.options import path_of
from w2v_cli.jobs.hub import as_typed, local_copy
from w2v_cli.jobs.options import PathLike
from w2v_cli.model.embedded import EmbeddedDocuments
from w2v_cli.model.formats.models import NPZ, first_words, load_model
from w2v_cli.model.model import Model
from w2v_cli.model.word_lists import NamedModel
from w2v_cli.reading.corpus.reading import Inputs
from w2v_cli.reading.corpus.token_lists import TokenLists


class Frame(Protocol):
    """A table of pandas, Polars or Arrow."""

    @property
    def columns(self) -> Any: ...


CorpusLike: TypeAlias = (
    PathLike
    | Frame
    | Iterable[PathLike]
    | Iterable[Iterable[str | int]]
    | Mapping[Any, Iterable[str | int]]
)
_LIKE_A_PATH = re.compile(
    r"[!-~]*|.*(\w\.([a-z][a-z\d]{1,6}|[A-Z]{2,5})|[/\\])|(~|\.*|[A-Z]:)[/\\]\w.*"
    r"|[^,;:!?]{0,60}\w[/\\]\w[^,;:!?.]{0,80}"
)
"""One word, what ends in an extension, what starts as a path does, or a few words with a slash."""
_UNSPACED = "\u0e00"
"""From Thai on, a script may have no spaces between its words."""


def inputs_of(corpus: CorpusLike) -> Inputs:
    """A path, some paths, a data frame, or some texts or token lists, which a dict names."""
    if isinstance(corpus, str | os.PathLike):
        return [_path(corpus)]
    if is_frame(corpus) or (is_columns(corpus) and "text" in corpus):  # type: ignore[operator]
        return [as_path(corpus)]
    if not isinstance(corpus, Iterable):
        raise DataError(
            f"A corpus is a path, a frame, or some paths, texts or lists; not {corpus!r:.40}."
        )
    names, items = named_items(corpus)
    first = list(islice(rest := iter(items), 1))
    if first and is_frame(first[0]):
        raise DataError("A corpus is one data frame. Join these first, or give their file's path.")
    if not first or (isinstance(first[0], Iterable) and not isinstance(first[0], str)):
        return TokenLists(chain(first, rest), names)
    texts = [*first, *rest]
    if not isinstance(corpus, Mapping) and _are_paths(texts):
        return list(map(_path, texts))
    return [frame_of_texts(texts, names)]


def quotable(inputs: Inputs) -> Sequence[Path]:
    if isinstance(inputs, TokenLists):
        raise OptionError("Token lists have no passages to quote. Give the corpus's files.")
    return inputs


def frame_of_texts(texts: Any, names: list[str] | None) -> Path:
    if isinstance(texts, TokenLists):
        raise OptionError(f"Token lists have no columns to {flag.keep}. Give texts, or a table.")
    columns = {"text": list(map(_text, texts, count(1)))} | ({"id": names} if names else {})
    return as_path(columns, TEXTS)


def named_items(given: Any) -> tuple[list[str] | None, Iterable[Any]]:
    """A dict's keys and a Series' index name their items."""
    if isinstance(given, Mapping) or hasattr(given, "iloc"):
        names = list(map(str, given.keys()))
        if len(set(names)) < len(names) and isinstance(given, Mapping):
            raise DataError("Two documents have the same name, as text. Give each its own.")
        return names, given.values() if isinstance(given, Mapping) else given
    lister = getattr(given, "to_pylist", None) or getattr(given, "to_list", None)  # Arrow, Polars
    return None, lister() if lister else given


def _are_paths(items: list[Any]) -> bool:
    """A mistyped path must not pass for a text, so in doubt they are paths."""
    head = items[:100]
    if any(isinstance(item, os.PathLike) for item in head):
        return True
    if not all(isinstance(item, str) for item in head):
        return False
    found = [
        item
        for item in head
        if re.search(r"\w", item) and os.path.lexists(path_of(item[:999].replace("\0", "")))
    ]
    is_short = len(items) == 1 and len(items[0].split()) < 4 and max(items[0] + " ") < _UNSPACED
    return (
        is_short
        or 2 * len(found) >= len(head)
        or all(item in found or _LIKE_A_PATH.fullmatch(item) for item in head)
    )


def _text(item: Any, number: int) -> str:
    if isinstance(item, str):
        return str(item) if item.isascii() else item.encode(errors="replace").decode()
    if item is None or str(item) in ("nan", "<NA>"):
        return ""
    raise DataError(f"Text {number} is {item!r:.40}, not a string.")


def _path(item: Any) -> Path:
    # A missing `Path` is reported when it is read. A string may be a sentence, given by mistake.
    is_found = isinstance(item, str) and item and os.path.lexists(path_of(item))
    if not is_found and not isinstance(item, os.PathLike):
        raise DataError(
            f"There is no file {item!r:.80}. If that is a text and no path, give the texts in a "
            "dict, by their names."
        )
    return path_of(item)


class LoadedModel:
    """What the features know of `WordVectors`, whose methods call them."""

    def __init__(self, model: Model) -> None:
        self._model = model


ModelLike: TypeAlias = LoadedModel | PathLike
ModelsLike: TypeAlias = ModelLike | Iterable[ModelLike] | Mapping[str, ModelLike]


def model_of(given: ModelLike, encoding: str = "utf-8", limit: int | None = None) -> Model:
    """The model behind an argument that may also be a path; or only its first `limit` words."""
    if isinstance(given, LoadedModel):
        given._model.check_file()
        return first_words(given._model, limit)
    if hasattr(given, "shape"):
        raise OptionError(
            "An array is no model, since its rows have no names. Use `from_arrays`, or give "
            "`embed` an `output` and pass that path."
        )
    return load_model(local_copy(path_of(given)), encoding, limit=limit)


def word_model(given: ModelLike, encoding: str = "utf-8") -> Model:
    model = model_of(given, encoding)
    if isinstance(model, EmbeddedDocuments):
        raise DataError("This model holds embedded documents, not words. Give the word model.")
    return model


def saved_documents(given: Inputs | LoadedModel) -> Model | None:
    """The model that stands in the place of a corpus, if one does."""
    if isinstance(given, LoadedModel):
        return model_of(given)
    if isinstance(given, TokenLists) or not any(path.suffix.lower() == NPZ for path in given):
        return None
    if len(given) > 1:
        raise OptionError(f"Saved documents stand alone, so give {flag.corpus} only once.")
    return model_of(given[0])


def labelled(models: ModelsLike) -> list[tuple[str, ModelLike]]:
    """A model is named by its key in a dict, by its path, or else by its place, from "1"."""
    if isinstance(models, LoadedModel | str | os.PathLike):
        models = [models]
    if isinstance(models, Mapping):
        given = list(models.items())
    else:
        given = [(n if isinstance(m, LoadedModel) else m, m) for n, m in enumerate(models, 1)]
    if not given:
        raise OptionError("Give at least one model.")
    return [(as_typed(n) if isinstance(n, Path) else str(n), model) for n, model in given]


def opened(models: list[tuple[str, ModelLike]], encoding: str) -> list[NamedModel]:
    return [NamedModel(name, model_of(model, encoding)) for name, model in models]
