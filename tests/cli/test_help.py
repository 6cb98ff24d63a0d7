"""`-h`, `--help`, and where a wrong guess points."""

import re
import shlex

import pytest
from support import DEMO

from w2v_cli.cli.help import command_help
from w2v_cli.jobs.registry import COMMANDS, commands_of

every_command = pytest.mark.parametrize(
    "command", [each for name in COMMANDS for each in commands_of(name)], ids=lambda it: it.name
)


def listed(text):
    return re.findall(r"^  (?:-\w, )?--(?:\[no-\])?([\w-]+)", text, re.MULTILINE)


@every_command
def test_the_brief_help_is_one_screen_with_an_example(command):
    lines = command_help(command, brief=True, width=80).split("\n")
    assert len(lines) <= 30 and max(map(len, lines)) <= 80
    assert any(line.startswith(f"  w2v {command.name}") for line in lines)


@every_command
def test_the_full_help_has_each_option_once(command):
    text = command_help(command, brief=False, width=80)
    assert sorted(listed(text)) == sorted(s.key for s in command.flags if not s.option.positional)
    assert "Path(" not in text


@every_command
def test_examples_use_flags_that_exist(command):
    known = {name for s in command.flags for name in (f"--{s.key}", s.option.short)}
    for line in re.findall(rf"w2v {command.name} .*", command.run.__doc__):
        assert {word for word in shlex.split(line, True) if re.match(r"--?\w", word)} <= known


def test_the_two_helps_of_train(w2v):
    brief, full = (w2v("train", flag, env={"COLUMNS": "80"}).out for flag in ("-h", "--help"))
    assert listed(brief)[:2] == ["output", "dim"] and "shards" not in brief
    headings = re.findall(r"^(\w.*):$", full, re.MULTILINE)
    assert headings[-1] == "Expert options" and "shards" in listed(full.split(headings[-1])[1])
    assert re.findall(r"--\[?no-\]?([\w-]+)", full) == ["header", "center", "memory-check"]


def test_the_program_lists_the_first_six_first(w2v):
    brief, full = (w2v(flag, env={"COLUMNS": "80"}).out for flag in ("-h", "--help"))
    names = re.findall(r"^  ([a-z]+)  ", full, re.MULTILINE)
    assert names[:6] == ["train", "similar", "analogy", "pca", "tfidf", "ppmi"]
    assert sorted(names) == sorted(COMMANDS)
    assert brief.count("\n") <= 30 and all(name in brief for name in names)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("keywords", "tfidf"), ("neighbors", "similar"), ("kwic", "concordance"), ("trian", "train")],
)
def test_a_job_points_to_its_command(w2v, typed, meant):
    assert meant in w2v(typed, status=2).err.splitlines()[-1]


def test_a_wrong_guess_points_to_the_right_thing(w2v, tmp_path):
    for name, text in (("hamlet.txt", "ghost king"), ("lear.txt", "fool king storm")):
        (tmp_path / name).write_text(text)
    w2v("tfidf", "hamlet.txt", "lear.txt", "--scheme=counts")
    assert "-m tfidf.npz" in w2v("similar", "king", status=1).err
    wrong = w2v("similar", "hamlet.txt", "-m", "tfidf.npz", status=1).err
    advice = re.search(r"w2v (search --like .*)", wrong)[1].replace("MODEL", "tfidf.npz")
    assert w2v(*shlex.split(advice)).rows[0][0] == "lear.txt"
    assert "--like" in w2v("search", "hamlet.txt").err
    assert "leave out --like" in w2v("search", "--like", "ghost", status=1).err
    w2v("train", DEMO, "--epochs=1", "--engine=numpy")
    assert "-m tfidf.npz" in w2v("similar", "tfidf.npz", status=1).err
    assert "w2v similar - < lear.txt" in w2v("similar", "lear.txt", status=1).err
