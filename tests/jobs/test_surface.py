"""Whatever a release had keeps its name, its place and its default."""

import inspect
import pkgutil
import shlex
import shutil

import pytest
import yaml
from support import DEMO, FIXTURES, run_w2v

import w2v_cli
from w2v_cli.base.options import REQUIRED
from w2v_cli.jobs.registry import KEYWORDS, commands_of

RELEASED = yaml.safe_load((FIXTURES / "released-surface.yaml").read_text(encoding="utf-8"))
INPUTS = {
    "spec.yaml": "a: [man, king]\nb: [woman, queen]\nwords: [cat, dog, paris]\n",
    "weat.yaml": "a: [man, king]\nb: [woman, queen]\nx: [cat, dog]\ny: [paris, rome]\n",
    "she.yaml": "definitional: [[man, woman], [king, queen]]\n",
    "figures.csv": "word,share\ncat,1\ndog,3\nparis,2\n",
    "pairs.csv": "word1,word2,score\ncat,dog,9\ncatt,paris,1\nking,queen,8\n",
    "texts.csv": "text,side\nthe cat sat,a\nthe dog sat,b\n",
}
MODELS = {
    "model": {},
    "runs": {"runs": 2},
    "others": {"runs": 2, "seed": 2},
    "guessing": {"subwords": True},
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Holds the files that the pinned calls name."""
    folder = tmp_path_factory.mktemp("surface")
    shutil.copy(DEMO, folder)
    for name, text in INPUTS.items():
        (folder / name).write_text(text)
    for name, options in MODELS.items():
        w2v_cli.train(DEMO, dim=8, epochs=2, output=folder / f"{name}.npz", **options)
    w2v_cli.tfidf(DEMO, output=folder / "tfidf.npz")
    return folder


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
    assert set(RELEASED["members"].split()) <= set(dir(w2v_cli.WordVectors))
    assert all(getattr(w2v_cli, name).__doc__ for name in w2v_cli.__all__)


def test_no_folder_hides_a_public_function():
    assert not {module.name for module in pkgutil.iter_modules(w2v_cli.__path__)} & {
        *w2v_cli.__all__
    }


@pytest.mark.parametrize("name", RELEASED["calls"])
def test_parameters_keep_their_names_places_and_defaults(name):
    function = pkgutil.resolve_name(f"w2v_cli.{name}")
    then = RELEASED["calls"][name].split()
    now = list(map(describe_parameter, inspect.signature(function).parameters.values()))
    now = [was if (was := each.partition("=")[0]) in then else each for each in now]  # optional now
    positional = [each for each in then if "positional" in each]
    assert now[: len(positional)] == positional
    assert set(then) <= set(now)
    assert all("=" in each or "var_" in each for each in set(now) - set(then))


@pytest.mark.parametrize("name", RELEASED["keywords"])
def test_keywords_keep_their_names_and_defaults(name):
    now = {s.name + default_of(s) for s in KEYWORDS[getattr(w2v_cli, name)]}
    assert set(RELEASED["keywords"][name].split()) <= now


@pytest.mark.parametrize("command", RELEASED["flags"])
def test_flags_keep_their_names_choices_and_defaults(command):
    (flags,) = (each.flags for each in commands_of(command.split()[0]) if each.name == command)
    now = {setting.key: setting for setting in flags}
    for key, released in RELEASED["flags"][command].items():
        setting, option = now[key], now[key].option
        *traits, default = released.split()
        assert default_of(setting) == default, key
        kept = {option.short, option.env, "positional" * option.positional, *setting.choices}
        assert {each for trait in traits for each in trait.split("|")} <= kept, key


@pytest.mark.parametrize("arch", ["skipgram", "cbow"])
def test_what_became_automatic_keeps_the_first_releases_value(arch):
    chosen = w2v_cli.train([["a", "b"]], arch=arch, epochs=1).info()
    assert (chosen["window"], chosen["neg"], chosen["center"]) == (5, 5, True)


@pytest.mark.parametrize("command", RELEASED["columns"])
def test_commands_keep_their_columns(command, folder):
    header = run_w2v(*shlex.split(command), "--format", "csv", cwd=folder).out.split("\n")[0]
    assert f"{header},".startswith(RELEASED["columns"][command] + ",")


@pytest.mark.parametrize("call", RELEASED["rows"])
def test_rows_keep_their_fields(call, folder, monkeypatch):
    """A program may unpack a row, so it may not even gain a field."""
    monkeypatch.chdir(folder)
    row = eval(call, {name: getattr(w2v_cli, name) for name in w2v_cli.__all__})
    assert list(row._fields) == RELEASED["rows"][call].split()
