"""A public function's keywords: their documentation, and the error for one that it lacks."""

import inspect
import re
from collections.abc import Collection, Iterable
from inspect import Parameter, Signature
from typing import Annotated, TypeAlias, get_args, get_origin

from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import did_you_mean
from w2v_cli.base.options import WORDS, Options, Setting, settings_of
from w2v_cli.figures.drawing import Axes

_WITHOUT_FLAGS = {
    "on_error": "Is called with the error of each query that fails. Without it, the first raises.",
    "config": "A YAML file or a preset, for the keywords that you leave out.",
    "progress": "Is called with `phase`, `done`, `total`, `detail` and `loss`. False shows no bar.",
}
_GENSIMS = {
    "sentences": ["corpus"],
    "corpus_file": ["corpus"],
    "vector_size": ["dim"],
    "workers": ["threads"],
    "sg": ['arch="skipgram" or "cbow"'],
    "negative": ["neg", "minus"],
    "iter": ["epochs"],
    "alpha": ["lr"],
    "min_alpha": ["min_lr"],
    "ns_exponent": ["noise_power"],
    "min_n": ['subwords=True, with ngrams="3..6"'],
    "max_n": ['subwords=True, with ngrams="3..6"'],
    "shrink_windows": ["fixed_window, which is its opposite"],
    "max_final_vocab": ["max_vocab"],
    "callbacks": ["progress"],
    "topn": ["top"],
    "positive": ["plus"],
    "restrict_vocab": ["among", "limit"],
}


Groups: TypeAlias = dict[str, tuple[type[Options], list[Setting]]]
"""For each parameter that is a group of options, its class and those of them that are offered."""


def groups_of(signature: Signature) -> Groups:
    groups: Groups = {}
    for name, parameter in signature.parameters.items():
        kind = parameter.annotation
        kind, left_out = get_args(kind)[:2] if get_origin(kind) is Annotated else (kind, ())
        if isinstance(kind, type) and issubclass(kind, Options):
            groups[name] = kind, [each for each in settings_of(kind) if each.name not in left_out]
    return groups


def with_keywords(signature: Signature, groups: Groups, settings: Iterable[Setting]) -> Signature:
    """With the settings, `config` and `progress` in the place of the groups."""
    named = [
        each.replace(annotation=each.empty)
        for name, each in signature.parameters.items()
        if name not in groups
    ]
    defaults = {s.name: s.default for s in settings} | {"config": None, "progress": None}
    gained = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=default)
        for name, default in defaults.items()
        if name in groups or name not in signature.parameters
    ]
    return Signature([*named, *gained])


def documented(doc: str | None, signature: Signature, settings: Iterable[Setting]) -> str:
    """The docstring, and then each keyword with its default and its meaning."""
    meanings = {setting.name: _meaning(setting) for setting in settings} | _WITHOUT_FLAGS
    lines = [
        f"    {name}={each.default!r}\n        {meanings[name]}"
        for name, each in signature.parameters.items()
        if name in meanings and each.default is not Parameter.empty
    ]
    return "\n".join([inspect.cleandoc(doc or ""), "", "Keywords:", *lines])


def _meaning(setting: Setting) -> str:
    text = re.sub(r"--(\w[\w-]*)", lambda it: f"`{it[1].replace('-', '_')}`", setting.option.help)
    notes = [text.replace("May repeat.", "May be a list.")]
    if setting.option.metavar == WORDS:
        notes.append("A list, 'A,B,C' or a file.")
    if setting.choices:
        notes.append(f"One of {', '.join(map(repr, setting.choices))}.")
    if setting.option.none:
        notes.append(f"None is {setting.option.none!r}.")
    if Axes in setting.objects:
        notes.append("Or True, or Matplotlib's axes. The result then has a `figure`.")
    return " ".join(notes)


def refuse_unknown(names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            ours = [each for each in _GENSIMS.get(name, ()) if re.split(r"\W", each)[0] in known]
            advice = (
                f" That is gensim's name. Use {ours[0]}." if ours else did_you_mean(name, known)
            )
            raise OptionError(f"There is no option {name!r}.{advice}")
