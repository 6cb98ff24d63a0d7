"""What an update takes over from the earlier model: its options and its text rules."""

from collections.abc import Container
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from w2v_cli.base.errors import OptionError
from w2v_cli.base.idle import idle, refuse
from w2v_cli.base.messages import as_flags, flag, log
from w2v_cli.jobs.hub import as_typed
from w2v_cli.jobs.inputs import LoadedModel, model_of
from w2v_cli.model.model import Model
from w2v_cli.model.ngrams import Lengths
from w2v_cli.reading.text.options import ITEMS, TextOptions
from w2v_cli.reading.text.tokens import TextRules
from w2v_cli.training.defaults import default_sample
from w2v_cli.training.options import TrainOptions
from w2v_cli.training.updating.earlier import Earlier

_INHERITED = (
    *("arch", "loss", "neg", "noise_power", "x_max", "subwords", "ngrams"),
    *("window", "fixed_window", "plain", "sample", "sample_rule", "context", "tokenizer", "markup"),
)


def go_on_from(
    init: Path | LoadedModel, text: TextOptions, options: TrainOptions
) -> tuple[Earlier, TextOptions, TrainOptions]:
    """The earlier model, and the options with its own in the place of those that were not given."""
    name = as_typed(init) if isinstance(init, Path) else flag.init
    model = model_of(init, text.encoding)
    model.require_dense(f"{flag.init} {init}")
    model.verify()
    given = {n for each in (text, options) for n in each.given if getattr(each, n) is not None}
    inherited = _options_of(model, name, given)
    if "center" not in given and model.contexts and not model.contexts.mean.any():
        inherited["center"] = False
    text, options = text.with_values(inherited), options.with_values(inherited)
    is_same_space = _was_derived(model) == (options.subwords or options.arch == "glove")
    earlier = Earlier(model, name, options.kept, is_same_space)
    _check(earlier, options)
    return earlier, text, options.with_values({"dim": model.dim})


def guessing_lengths(earlier: Earlier, options: TrainOptions) -> Lengths | None:
    """`train` blends words with their spelling. The n-grams of `convert` only serve to guess."""
    subwords = earlier.model.subwords
    is_inherited = subwords and "subwords" not in options.given and not _was_derived(earlier.model)
    return subwords.lengths if subwords and is_inherited else None


def _was_derived(model: Model) -> bool:
    """Whether its vectors are other than the input vectors as they were trained."""
    return model.contexts is not None and model.contexts.inputs is not None


def _options_of(old: Model, name: str, given: Container[str]) -> dict[str, Any]:
    """Those that made the earlier model."""
    made = dict(old.facts.options)
    made = made if "arch" in made else {}  # counting has a window too
    made["loss"] = None if "arch" in given else made.get("loss_function")
    # A rate of subsampling that followed the old text's size would not suit the new one.
    words = len(old.words) if old.own_counts is None else int((old.own_counts > 0).sum())
    if made.get("sample") == (0 if old.rules.of_items else default_sample(words)):
        del made["sample"]
    if old.rules.of_items:
        made["tokenizer"] = ITEMS
    if old.subwords and _was_derived(old) and "subwords" not in given:
        made |= {"subwords": True, "ngrams": str(old.subwords.lengths)}
    taken = {n: made[n] for n in _INHERITED if made.get(n) is not None and n not in given}
    usual = {**asdict(TextOptions()), **asdict(TrainOptions()), "window": 5, "neg": 5}
    if unusual := {key: value for key, value in taken.items() if value != usual[key]}:
        log.info(f"Going on as {name} was made: {as_flags(unusual)}.")
    return taken


def _check(earlier: Earlier, options: TrainOptions) -> None:
    arch = earlier.model.facts.options.get("arch")
    if earlier.model.index:
        log.warning(f"The index of {earlier.name} is not carried over. `convert` makes one.")
    if earlier.kept == 1 and not earlier.is_same_space:
        if _was_derived(earlier.model) and not earlier.model.subwords and arch != "glove":
            raise OptionError(
                f"{flag.keep_old(1)} needs the model as it was before {flag.normalize}. "
                "Update that one, and normalize the result."
            )
        raise OptionError(
            f"{flag.keep_old(1)} needs the {flag.arch} and {flag.subwords} that {earlier.name} "
            "was trained with, since these change every vector."
        )
    if earlier.kept and options.center != earlier.mean.any():
        refuse("center", when=f"unless {flag.keep_old(0)} lets the old vectors move")
    if earlier.kept:
        idle("center", when=f"unless {flag.keep_old(0)} lets the old vectors move")
    if options.dim not in (None, earlier.model.dim):
        raise OptionError(
            f"{flag.dim} is {options.dim}, but {earlier.name} has {earlier.model.dim}. Leave "
            f"{flag.dim} out."
        )


def inherited_rules(earlier: Earlier, asked: TextRules) -> TextRules:
    """The earlier model's, but for each one that the user has set."""
    if earlier.model.foreign:
        return asked
    old, unset = _as_set(earlier.model.rules), _as_set(TextRules())
    given = {name: value for name, value in _as_set(asked).items() if value != unset[name]}
    if taken := [name for name in old if old[name] != unset[name] and name not in given]:
        log.info(f"Taken from {earlier.name}: {', '.join(flag[name] for name in taken)}.")
    if changed := [name for name in given if given[name] != old[name]]:
        log.warning(
            f"{earlier.name} was made with other {', '.join(flag[name] for name in changed)}."
        )
    replaced: dict[str, Any] = {"lemmas": None, "stem": None} if asked.merges_forms else {}
    chosen = old | replaced | given
    stopped = (asked if "stopwords" in given else earlier.model.rules).stop_phrases
    chosen["phrases"] = tuple(sorted({*chosen["phrases"], *stopped}))
    return replace(earlier.model.rules, **chosen)


def _as_set(rules: TextRules) -> dict[str, Any]:
    """What the options set. No flag sets the version, and a stop list brings phrases of its own."""
    phrases = tuple(sorted(set(rules.phrases) - set(rules.stop_phrases)))
    values = asdict(rules) | {"phrases": phrases}
    del values["tokenizer_version"]
    return values
