"""What was released stays, and every flag is a keyword that a type checker can see."""

import inspect
import typing

import pytest
import yaml
from support import FIXTURES

import w2v_cli
from w2v_cli.analysis.bias_scores import BiasScores
from w2v_cli.api import bias, drift, evaluation, phrases
from w2v_cli.api.job import JOBS, config_keys
from w2v_cli.cli.registry import COMMANDS, functions_of
from w2v_cli.cli.wiring import flags_of
from w2v_cli.options import REQUIRED
from w2v_cli.training.objectives import objective_of

RELEASED = yaml.safe_load((FIXTURES / "released-surface.yaml").read_text(encoding="utf-8"))
FLAGS = {name: flags_of(f) for command in COMMANDS for name, f in functions_of(command).items()}


def describe_parameter(parameter):
    default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
    return f"{parameter.name}:{parameter.kind.name.lower()}{default}"


def default_of(setting):
    if setting.default is REQUIRED:
        return "required"
    values = setting.default if isinstance(setting.default, tuple) else [setting.default]
    return "=" + " ".join(str(value) for value in values if value is not None)


def test_no_public_name_has_gone_and_each_is_documented():
    assert set(RELEASED["names"].split()) <= set(w2v_cli.__all__)
    assert all(getattr(w2v_cli, name).__doc__ for name in w2v_cli.__all__)


@pytest.mark.parametrize("name", RELEASED["calls"])
def test_parameters_keep_their_names_places_and_defaults(name):
    owner, _, last = name.rpartition(".")
    function = getattr(getattr(w2v_cli, owner) if owner else w2v_cli, last)
    now = list(map(describe_parameter, inspect.signature(function).parameters.values()))
    then = RELEASED["calls"][name]
    positional = [each for each in then if "positional" in each]
    assert now[: len(positional)] == positional
    assert set(then) <= set(now)
    assert all("=" in each or "var_" in each for each in set(now) - set(then))


@pytest.mark.parametrize("command", RELEASED["flags"])
def test_flags_keep_their_names_choices_and_defaults(command):
    now = {setting.key: setting for setting in FLAGS[command]}
    for key, released in RELEASED["flags"][command].items():
        setting, option = now[key], now[key].option
        *traits, default = released.split()
        if (command, key) == ("train", "window"):  # it is automatic, and still 5 but for GloVe
            assert {objective_of(arch).default_window for arch in ("skipgram", "cbow")} == {5}
        elif (command, key) == ("train", "neg"):  # likewise, but for items
            assert w2v_cli.train([["a", "b"]], epochs=1).info()["neg"] == 5
        elif (command, key) == ("train", "center"):  # likewise
            assert all(objective_of(arch).gains_by_centring(10**9) for arch in ("skipgram", "cbow"))
        else:
            assert default_of(setting) == default, key
        kept = {option.short, option.env, "positional" * option.positional, *setting.choices}
        assert {each for trait in traits for each in trait.split("|")} <= kept, key


@pytest.mark.parametrize("name", RELEASED["rows"])
def test_rows_keep_their_columns(name):
    rows = {"BiasScores": BiasScores} | vars(bias) | vars(drift) | vars(evaluation) | vars(phrases)
    released = RELEASED["rows"][name].split()
    assert list(rows[name]._fields[: len(released)]) == released


@pytest.mark.parametrize("function", JOBS, ids=lambda function: function.__name__)
def test_the_typed_keywords_are_the_options(function):
    parameters = inspect.signature(function).parameters
    (typed,) = typing.get_args(parameters["options"].annotation)
    keywords, options = set(typed.__annotations__), {s.name for s in JOBS[function].settings}
    assert keywords == (options - set(parameters)) | {"config"}
    assert function is getattr(w2v_cli, function.__name__)


def test_a_config_takes_every_flag_and_nothing_else():
    flags = {
        command: {s.key for f in functions_of(command).values() for s in flags_of(f)} - {"config"}
        for command in COMMANDS
    }
    assert config_keys() == flags
