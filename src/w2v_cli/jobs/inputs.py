"""What the public functions accept as a corpus, and as one model or several."""

import os
from collections.abc import Iterable, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeAlias

from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.options import path_of
from w2v_cli.jobs.hub import as_typed, local_copy
from w2v_cli.jobs.options import PathLike
from w2v_cli.model.embedded import EmbeddedDocuments
from w2v_cli.model.formats.models import first_words, load_model
from w2v_cli.model.model import Model
from w2v_cli.model.word_lists import NamedModel
from w2v_cli.reading.corpus.reading import Inputs
from w2v_cli.reading.corpus.token_lists import TokenLists

CorpusLike: TypeAlias = (
    PathLike | Iterable[PathLike] | Iterable[Iterable[str]] | Mapping[str, Iterable[str]]
)


def inputs_of(corpus: CorpusLike) -> Inputs:
    """A path, some paths, or token lists, which a dict names. A generator is read only once."""
    if isinstance(corpus, str | os.PathLike):
        return [_path(corpus)]
    if isinstance(corpus, Mapping):
        return TokenLists(corpus)
    if hasattr(corpus, "columns"):  # iterating gives the columns' names, which may name files
        raise DataError(
            "A data frame is no corpus. Save it as Parquet or CSV and give that path, or give one "
            "column as token lists: [text.split() for text in frame['text']]."
        )
    if not isinstance(corpus, Iterable):
        raise DataError(f"A corpus is a path, some paths or some token lists; not {corpus!r:.40}.")
    rest: Iterable[Any] = iter(corpus)
    first = list(islice(rest, 1))
    if first and isinstance(first[0], str | os.PathLike):
        return [_path(item) for item in chain(first, rest)]
    return TokenLists(chain(first, rest))


def _path(item: Any) -> Path:
    # A missing `Path` is reported when it is read. A string may be a sentence, given by mistake.
    is_found = isinstance(item, str) and item and os.path.lexists(path_of(item))
    if not is_found and not isinstance(item, os.PathLike):
        raise DataError(
            f"There is no file {item!r:.80}. Strings are taken as paths. To pass the text itself, "
            "give a list of tokens for each sentence: [text.split() for text in texts]."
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
