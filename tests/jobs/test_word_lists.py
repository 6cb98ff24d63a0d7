"""Each option that takes several words takes them as A,B,C, by repeating, or in a file."""

import pytest
from support import DEMO

import w2v_cli
from w2v_cli.base.options import WORDS
from w2v_cli.jobs.registry import COMMANDS, commands_of

RUNS = [
    *(f"similar king --{option}" for option in ("to", "plus", "minus", "among")),
    *(f"recommend king -n all --{option}" for option in ("among", "exclude")),
    *(f"score t.csv {other} --{it}" for other, it in (("", "toward"), ("--toward king", "away"))),
    *(f"compare t.csv --by side {o} --{it}" for o, it in (("", "word"), ("--word king", "to"))),
    "clusters -k 2 --words",
    "tfidf t.csv --words",
    "tfidf t.csv --plot p.svg --axes",
    "ppmi t.csv --matrix --words king --columns",
    "ppmi t.csv --stopwords",
    "explain step king queen --negatives",
    "drift model.npz model.npz --word",
    "concordance king t.csv --also",
    "explore --frequent 3 --include",
    "search -m index.npz --like",
    "tfidf --init index.npz --idf --drop",
]
WITH_PATTERNS = "similar king --to|similar king --among|tfidf t.csv --words|score t.csv --toward"


@pytest.fixture(scope="module")
def model():
    return w2v_cli.train(DEMO, dim=12, epochs=2)


@pytest.fixture
def answer(w2v, model, tmp_path):
    model.save("model.npz")
    lines = DEMO.read_text().splitlines()[:600]
    rows = (f'"{line}",{"ab"[number % 2]}\n' for number, line in enumerate(lines))
    (tmp_path / "t.csv").write_text("text,side\n" + "".join(rows))
    w2v_cli.tfidf({"cat": ["a", "b"], "dog": ["a", "c"], "ox": ["d"]}, output="index.npz")

    def run(command, *values):
        *start, flag = command.split()
        printed = w2v(*start, *(part for value in values for part in (flag, value))).out
        return printed + "".join(page.read_text() for page in tmp_path.glob("explore.html"))

    return run


def test_every_such_option_is_tried():
    flags = (each for name in COMMANDS for command in commands_of(name) for each in command.flags)
    lists = {f"--{each.key}" for each in flags if each.option.metavar == WORDS}
    assert lists == {run.split()[-1] for run in RUNS}


@pytest.mark.parametrize("command", RUNS)
def test_the_three_ways_agree(answer, tmp_path, command):
    (tmp_path / "list.txt").write_text("cat\ndog\n")
    repeated = answer(command, "cat", "dog")
    assert answer(command, "cat,dog") == answer(command, "list.txt") == repeated != ""


@pytest.mark.parametrize("command", WITH_PATTERNS.split("|"))
def test_a_pattern_stands_for_the_words_that_fit(answer, model, command):
    fitting = [word for word in model.words if word.startswith("prin")]
    assert sorted(fitting) == ["prince", "princess"]
    assert sorted(answer(command, "prin*").split()) == sorted(answer(command, *fitting).split())


def test_a_key_may_hold_a_comma_or_a_star(w2v):
    keys = ["a", "b", "a,b", "a*", "ab"]
    w2v_cli.from_arrays(keys, [[1, n] for n in range(5)]).save("model.npz")
    for key in ("a,b", "a*"):
        assert [row[0] for row in w2v("similar", "b", "--to", key).rows] == [key]


def test_a_phrase_keeps_its_comma(tmp_path):
    (path := tmp_path / "a.txt").write_text("Well, then it cost 1,000 or so. Well.")
    rows = w2v_cli.concordance("cost", path, also=["well, then", "1,000"])
    assert [row.match for row in rows] == ["cost", "Well, then", "1,000"]


def test_a_programs_list_is_never_split():
    model = w2v_cli.from_arrays([*"abcz"], [[1, n] for n in range(4)])
    for among in (["a,b", "c"], {"c": 1}):
        assert [row.word for row in model.similar("z", among=among)] == ["c"]


def test_a_file_beside_a_config_replaces_no_word_and_an_empty_one_is_refused(w2v, model, tmp_path):
    model.save("model.npz")
    (tmp_path / "cat").write_text("dog\n")
    (tmp_path / "c.yaml").write_text("similar: {to: [cat]}")
    assert w2v("similar", "king", "-c", tmp_path / "c.yaml").rows[0][0] == "cat"
    (tmp_path / "none.txt").touch()
    assert "lists no words" in w2v("similar", "king", "--to", "none.txt", status=1).err


def test_an_item_with_a_comma_can_be_a_stop_word(tmp_path):
    (log := tmp_path / "log.tsv").write_text("n\titem\n1\ta\n2\tb\n3\ta,b\n4\tc, d\n")
    (stop := tmp_path / "stop.txt").write_text("a,b\n")
    for stopwords, left in ((stop, ["a", "b", "c, d"]), ("c, d", ["a", "a,b", "b"])):
        assert sorted(w2v_cli.tfidf(log, tokenizer="items", stopwords=stopwords)) == left
