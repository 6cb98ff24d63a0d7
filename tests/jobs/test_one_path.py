"""A job does the same from Python as from the shell."""

import ast
import gzip
import logging
import pickle
import re
from pathlib import Path

import pytest
from support import DEMO, ROOT, make_model

import w2v_cli
from w2v_cli import DataError, OptionError, WordVectors
from w2v_cli.base.messages import flag
from w2v_cli.jobs.registry import COMMANDS, commands_of

VECTORS = {"king": [4, 3], "queen": [-4, 3], "man": [1, 0], "woman": [-1, 0], "nothing": [0, 0]}
MODEL = WordVectors(make_model(VECTORS))
SPEC = "a: [man]\nb: [woman]\nwords: [king, queen]"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("job", ["train", "tfidf", "ppmi", "phrases"])
@pytest.mark.parametrize("option", ["stopwords", "phrases"])
def test_no_job_writes_over_a_file_that_an_option_names(job, option):
    Path("mine").write_text("the cat\n")
    with pytest.raises(OptionError, match="also an input"):
        getattr(w2v_cli, job)(DEMO, output="mine", **{option: "mine"})
    assert Path("mine").read_text() == "the cat\n"


@pytest.mark.parametrize(
    "call",
    [
        lambda: w2v_cli.pca("in.png", plot="in.png"),
        lambda: w2v_cli.drift([MODEL, "in.png"], plot="in.png"),
        lambda: w2v_cli.trajectory([MODEL, MODEL], "king", toward="in.png", plot="in.png"),
        lambda: w2v_cli.bias_score({"one": MODEL}, "in.png", plot="in.png"),
        lambda: w2v_cli.debias(MODEL, "in.png", output="in.png"),
        lambda: w2v_cli.train(DEMO, init="in.png", plot="in.png"),
    ],
)
def test_no_job_writes_over_its_model_or_spec(call):
    Path("in.png").write_text(SPEC)
    with pytest.raises(OptionError, match="also an input"):
        call()


def test_every_job_reads_vectors_in_the_encoding_given():
    Path("v.txt").write_bytes("été 1 0\nthé 1 1\ncafé 0 1\n".encode("cp1252"))
    Path("d.txt").write_bytes("été\ncafé\n".encode("cp1252"))
    old = {"encoding": "cp1252"}
    assert list(w2v_cli.pca("v.txt", **old).points) == ["été", "thé", "café"]
    assert w2v_cli.search("v.txt", "été", corpus="d.txt", **old)[0] == ("1", pytest.approx(1))
    assert w2v_cli.similar("v.txt", "été", top=1, **old)[0].word == "thé"
    assert w2v_cli.analogy("v.txt", "été", "thé", "été", **old)[0].word == "café"
    assert w2v_cli.info("v.txt", **old)["words"] == 3
    assert "été" in w2v_cli.convert("v.txt", "v.npz", **old)


@pytest.mark.parametrize("job", ["tfidf", "ppmi"])
def test_an_outputs_name_gives_its_format(w2v, job):
    w2v(job, DEMO, "--svd", 5, "-o", "shell.vec.gz")
    model = getattr(w2v_cli, job)(DEMO, svd=5, output="python.vec.gz")
    assert gzip.decompress(Path("shell.vec.gz").read_bytes()).startswith(b"%d 5\n" % len(model))
    assert Path("shell.vec.gz").read_bytes() == Path("python.vec.gz").read_bytes()


def test_a_counted_model_lists_what_its_command_prints(w2v):
    model = pickle.loads(pickle.dumps(w2v_cli.tfidf(DEMO, idf=True, words="cat,dog")))
    columns, rows = model.listing()
    printed = w2v("tfidf", DEMO, "--idf", "--words", "cat,dog").rows
    assert columns == ("word", "df", "idf", "cf")
    assert [[word, str(df), f"{idf:.6f}", str(cf)] for word, df, idf, cf in rows] == printed


def test_a_counted_model_keeps_no_counts_unless_a_listing_is_asked_for():
    model = w2v_cli.ppmi(DEMO, svd=2, output="saved.npz")
    assert len(pickle.dumps(model)) < 2 * len(pickle.dumps(w2v_cli.load("saved.npz")))
    with pytest.raises(OptionError, match="top=10"):
        model.listing()


def test_ppmi_says_once_which_pairs_it_leaves_out(w2v):
    assert w2v("ppmi", DEMO).err.count("reach --min-pair-count 4.") == 1


def test_a_first_plus_may_read_standard_input(w2v):
    MODEL.save("model.npz")
    result = w2v("similar", "--plus", "-", "--minus", "man", "-n", 1, stdin="king\n")
    assert [(row[0], row[2]) for row in result.rows] == [("queen", "king - man")]


def test_every_path_may_start_at_home(tmp_path, monkeypatch):
    home = tmp_path / "home"
    home.mkdir()
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(home))
    files = {"text": "a b c\nc d\n", "stop": "d", "config": "top: 1", "spec": SPEC}
    for name, text in files.items():
        (home / name).write_text(text)
    MODEL.save("~/model.npz")
    assert w2v_cli.load("~/model.npz").words == MODEL.words
    assert len(w2v_cli.similar("~/model.npz", "king", config="~/config")) == 1
    assert len(w2v_cli.bias_score(MODEL, "~/spec").words) == 2
    assert "d" not in w2v_cli.tfidf("~/text", stopwords="~/stop", output="~/index.npz")
    assert w2v_cli.search("~/index.npz", "a")[0][0] == "1"
    with pytest.raises(OptionError, match="also an input"):
        w2v_cli.convert("~/model.npz", home / "model.npz")


def test_a_preset_serves_python_and_keywords_win():
    options = w2v_cli.train(DEMO, config="fast", lr=0.01, dim=4).info()
    assert (options["epochs"], options["lr"]) == (3, 0.01)
    with pytest.raises(OptionError, match=r"no file or preset 'fats'\. Did you mean 'fast'"):
        w2v_cli.train(DEMO, config="fats")


def test_a_file_wins_over_a_preset_and_an_argument_over_a_config():
    Path("fast").write_text("top: 1")
    index = w2v_cli.tfidf([["a", "b"], ["a", "c"], ["d"]])
    assert len(w2v_cli.search(index, "a", config="fast")) == 1
    assert len(w2v_cli.search(index, "a", 2, config="fast")) == 2


def test_word_lists_and_benchmarks_are_presets_too(data):
    (row,) = w2v_cli.weat(data / "vectors" / "googlenews-weat-words.txt", "career-family")
    assert row.effect_size == pytest.approx(1.89, abs=0.01)
    assert w2v_cli.evaluate(MODEL, "synonyms")[0].total > 30


def test_an_error_names_the_keyword_in_python_and_the_flag_in_the_shell(w2v):
    with pytest.raises(OptionError, match=r"^`min_count` must be at least 0"):
        w2v_cli.train(DEMO, min_count=-1)
    assert "--min-count must be at least 0" in w2v("train", DEMO, "--min-count=-1", status=2).err


def test_so_does_a_note(caplog):
    with caplog.at_level(logging.INFO):
        w2v_cli.tfidf(DEMO, min_count=3)
    assert "at min_count=3." in caplog.text


@pytest.mark.parametrize("path", ["run -o 2.npz", "a --dim 3.npz", "x, as in: w2v y.npz"])
def test_users_text_in_a_message_stays_as_it_is(path):
    with pytest.raises(DataError) as raised:
        w2v_cli.load(path)
    assert str(raised.value).startswith(f"There is no model {path}. Make one")
    assert str(raised.value).endswith("or name one with `model`.")


@pytest.mark.parametrize(
    ("keyword", "value", "shell", "python"),
    [
        ("context", "paragraphs", "--context paragraphs", "context='paragraphs'"),
        ("min_lr", 0.5, "--min-lr 0.5", "min_lr=0.5"),
        ("resume", False, "--no-resume", "resume=False"),
    ],
)
def test_a_marked_option_is_named_as_its_caller_types_it(
    keyword, value, shell, python, monkeypatch
):
    assert flag[keyword](value) == python
    monkeypatch.setattr("w2v_cli.base.messages.in_shell", True)
    assert flag[keyword](value) == shell


def test_messages_mark_every_option_and_only_real_ones():
    """Outside the commands, a bare flag may stand only in a docstring, a help or an example."""
    known = {s.name for name in COMMANDS for each in commands_of(name) for s in each.flags}
    for path in (ROOT / "src").rglob("*.py"):
        if "cli" in path.parts[-2:-1] or path.stem in (
            "commands",
            "messages",
            "local",
            "terminal_plot",
        ):
            continue
        pending = [ast.parse(path.read_text(encoding="utf-8"))]
        while pending:
            match node := pending.pop():
                case ast.Expr(ast.Constant()) | ast.Call(
                    ast.Name("Option" | "word_list" | "example")
                ):
                    continue
                case ast.Attribute(ast.Name("flag"), name):
                    assert name in known, path
                case ast.Constant(str(text)):
                    assert not re.search(r"(^|[ (])--[a-z]", re.sub("`.*?`", "", text)), path
            pending += ast.iter_child_nodes(node)


def test_a_zero_vector_has_no_neighbours_and_is_nobodys():
    with pytest.raises(DataError, match="'nothing' has a zero vector"):
        MODEL.similar("nothing")
    with pytest.raises(DataError, match="'nothing' has a zero vector"):
        MODEL.analogy("king", "nothing", "man")
    rows = w2v_cli.similar(MODEL, all=True, top=None)
    assert len(rows) == 12 and all("nothing" not in row for row in rows)
    assert MODEL.similar("king", plus=["man"], minus=["king", "man"]) == []


def test_repeated_flags_add_up_or_warn(w2v):
    MODEL.save("model.npz")
    result = w2v("similar", "king", "--to", "woman", "--to", "man", "-n", 1, "-n", 5)
    assert [row[:2] for row in result.rows] == [["man", "0.800000"], ["woman", "-0.800000"]]
    assert result.err == "Warning: --top is given 2 times. The last, '5', wins.\n"
    index = w2v_cli.tfidf([["a", "b"], ["a", "c"], ["c", "d"]], output="tfidf.npz")
    rows = [(hit.document, hit.query) for hit in w2v_cli.search(index, like=["1", "3"])]
    assert rows == [("2", "1"), ("2", "3")]
    assert [(r[0], r[2]) for r in w2v("search", "--like", 1, "--like", 3).rows] == rows


def test_a_batch_raises_unless_it_is_given_a_callback():
    with pytest.raises(KeyError):
        w2v_cli.similar(MODEL, ["king", "xyzzy"])
    failures = []
    triples = [("king", "man", "woman"), ("king", "xyzzy", "man")]
    rows = w2v_cli.analogy(MODEL, triples, top=1, on_error=failures.append)
    assert ([row.word for row in rows], len(failures)) == (["queen"], 1)
