"""Pickles from before they held the model file's members. They name modules that are gone."""

from functools import partial
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from w2v_cli.base.arrays import Array
from w2v_cli.base.options import Typed
from w2v_cli.counting.listings import PpmiView, TfidfView
from w2v_cli.counting.options import PpmiOptions, TfidfOptions
from w2v_cli.counting.stages import WeightedCounts
from w2v_cli.model.formats.archive import damaged_model
from w2v_cli.model.formats.members import members_of
from w2v_cli.model.formats.npz import model_from
from w2v_cli.model.model import Model
from w2v_cli.model.parts import Contexts, Documents, Embedding, Facts, Runs, Whitening
from w2v_cli.model.storage import stored
from w2v_cli.reading.corpus.vocabulary import Vocabulary
from w2v_cli.reading.text.tokens import TextRules
from w2v_cli.vectors import WordVectors


class _OldVectors(WordVectors):
    def __setstate__(self, state: dict[str, Any]) -> None:
        old, listing = state["_model"], state.get("_listing")
        members = members_of(old) if "storage" in vars(old) else _members_of_format_1(old)
        if listing:  # a view's method, with the model before any SVD and its counts
            model, counts = listing.args
            model = model_from(members_of(model))
            options = (TfidfOptions if model.documents else PpmiOptions).of(model.facts.options)
            for name, value in vars(view := listing.func.__self__).items():
                if isinstance(value, tuple):  # such as ("a,b",)
                    vars(view)[name] = Typed(value)
            listing = partial(listing.func, WeightedCounts(model, counts, options))
        WordVectors.__init__(self, model_from(members), listing)
        self.__class__ = WordVectors  # type: ignore[assignment]


def _members_of_format_1(old: Any) -> dict[str, Array]:
    facts = Facts(kind=old.kind, options=old.options, **old.facts)
    model = Model(
        vocabulary=old.vocabulary, storage=stored(old.vectors), facts=facts, rules=old.rules
    )
    return {**members_of(model), **old.arrays}


def _checksums(path: Path, _: object, damaged: list[str]) -> object:
    if damaged:
        raise damaged_model(path, f"wrong checksum for {', '.join(damaged)}")
    return SimpleNamespace(verify=lambda: None)


_OLD_NAMES: dict[str, dict[str, object]] = {
    "api.counting": {"CountedVectors": _OldVectors},
    "api.listings": {"TfidfView": TfidfView, "PpmiView": PpmiView},
    "api.vectors": {"WordVectors": _OldVectors},
    "corpus.vocabulary": {"Vocabulary": Vocabulary},
    "formats.checksums": {"Checksums": _checksums},
    "model.embedding": {"Embedding": Embedding},
    "model.facts": {"Contexts": Contexts, "Documents": Documents, "Facts": Facts},
    "model.runs": {"Runs": Runs},
    "model.whitening": {"Whitening": Whitening},
    "text.tokens": {"TextRules": TextRules},
    "text.vocabulary": {"Vocabulary": Vocabulary},
}


def spec_of(module: str) -> ModuleSpec | None:
    """How to import a stand-in for an old module, or for the package that held one."""
    name = module.removeprefix("w2v_cli.")
    if not any(name in (old, old.partition(".")[0]) for old in _OLD_NAMES):
        return None
    loader: Any = SimpleNamespace(
        create_module=lambda _: None,
        exec_module=lambda stand_in: stand_in.__dict__.update(_OLD_NAMES.get(name, {})),
    )
    return ModuleSpec(module, loader, is_package=True)
