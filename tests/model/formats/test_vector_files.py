"""Other tools' files, real and awkward."""

import gzip
import zipfile
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.scripts.word2vec2tensor import word2vec2tensor
from support import make_model

from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.model.formats import word2vec, word2vec_binary, word2vec_text
from w2v_cli.model.formats.models import check_model_output, load_model, save_model
from w2v_cli.model.parts import Contexts

PLAIN = {"cat": [1, -0.5], "été": [0.25, 2]}
ODD_WORDS = ["1990", "nan", "null", "#", '"', "a\xa0b", "\xa0", "\x85", "\u2028", "", "-0.5"]


def binary(rows, count=None, end=b""):
    body = b"".join(word + b" " + np.array(row, "<f4").tobytes() + end for word, row in rows)
    return b"%d %d\n" % (count or len(rows), len(rows[0][1])) + body


def as_dict(model):
    return dict(zip(model.words, model.storage.matrix.tolist(), strict=True))


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(content, name="a.vec", **options):
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return as_dict(load_model(Path(name), **options))

    return load


ROWS = [(word.encode(), row) for word, row in PLAIN.items()]
SAME = {
    "plain.vec": "2 2\ncat 1 -0.5\nété 0.25 2\n",
    "windows.txt": "\ufeff2 2\r\ncat 1 -.5 \r\n\r\nété 2.5E-1 +2 \r\n",
    "mac.txt": "2 2\rcat 1 -0.5\rété 0.25 2\r",
    "glove.txt": "cat 1 -0.5\nété 0.25 2\n",
    "tabs.tsv": "cat\t1\t-0.5\nété\t0.25\t2\n",
    "aligned.txt": " cat   1  -0.5\n été 0.25    2\n",
    "text.bin": "2 2\ncat 1 -0.5\nété 0.25 2\n",
    "gensim.bin": binary(ROWS),
    "c.bin": binary(ROWS, end=b"\n"),
    "binary.txt": binary(ROWS),
    "vectors": binary(ROWS),
    "packed.bin.GZ": gzip.compress(binary(ROWS)),
}


@pytest.mark.parametrize("name", SAME)
def test_the_content_tells_the_format(load, caplog, name):
    assert load(SAME[name], name) == PLAIN
    assert load(SAME[name], name, limit=1) == {"cat": PLAIN["cat"]}
    assert not caplog.text


def test_a_zip_must_hold_one_file(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "glove.zip", "w") as archive:
        archive.writestr("50d.txt", SAME["glove.txt"])
    assert as_dict(load_model(path)) == PLAIN
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("100d.txt", SAME["glove.txt"])
    with pytest.raises(DataError, match=r"100d\.txt, 50d\.txt"):
        load_model(path)


@pytest.mark.parametrize("header", [False, True])
@pytest.mark.parametrize("first", ["1990", ". . ."])
def test_odd_words_are_words(load, header, first):
    words = list(dict.fromkeys([first, *ODD_WORDS, "at  a@b.com", "cr\r"]))
    text = "".join(f"{word} {row} 0.5\n" for row, word in enumerate(words))
    assert load(f"{len(words)} 2\n" * header + text) == {w: [n, 0.5] for n, w in enumerate(words)}


@pytest.mark.parametrize("name", ["a.vec", "a.bin"])
def test_rows_do_not_depend_on_the_size_of_a_read(tmp_path, monkeypatch, name):
    model = make_model({f"é{row}": [row, -row, 0.1] for row in range(200)})
    save_model(model, tmp_path / name)
    monkeypatch.setattr(word2vec, "_HEAD", 200)
    for size in (1, 7, 64):
        monkeypatch.setattr(word2vec_text, "_BLOCK", size)
        monkeypatch.setattr(word2vec_binary, "_BLOCK", size)
        assert as_dict(load_model(tmp_path / name)) == as_dict(model)
        assert load_model(tmp_path / name, limit=33).words == model.words[:33]


@pytest.mark.parametrize(
    ("content", "words", "warning"),
    [
        ("3 1\na 1\nb 2\na 3\n", {"a": [1], "b": [2]}, "repeats the word 'a'"),
        ("1 1\na 1\nb 2\n", {"a": [1], "b": [2]}, "promises 1 words, but the file has 2"),
        (binary([(b"a", [1]), (b"b", [2])], 1), {"a": [1], "b": [2]}, "the file has 2"),
        ("1 2\na 1 0.5", {"a": [1, 0.5]}, "may be cut short"),
        (binary([("日本".encode()[:-1], [1])]), {"日\ufffd": [1]}, "cut in the middle"),
        (b"caf\xc3 1 2\n", {"caf\ufffd": [1, 2]}, "cut in the middle"),
        (b"caf\xe9 1 2\n", {"caf\ufffd": [1, 2]}, "encoding="),
    ],
)
def test_a_flaw_that_leaves_the_file_usable_gets_a_warning(load, caplog, content, words, warning):
    assert load(content) == words
    assert warning in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("0 5\n", "no vectors"),
        ("Call me Ishmael.\n", "not a model or a vector file"),
        ("0.5 0.25\n0.1 0.2\n", "numbers but no words"),
        ("3 2\na 1 2\nb 3 4\n", "promises 3 words, but the file has 2"),
        ("2 2\na 1 2\n\nb 3\n", "line 4: expected 2 numbers after the word, but found 1"),
        ("2 2\na 1 2\nb 3 4 5\n", "line 3: expected 2 .* found 3"),
        ("2 3\na 1 2\nb 3 4\n", "line 2: expected 3"),
        ("a 1\nb 1 2\nc 3 4\n", "line 1: expected 2"),
        ("2 2\na 0,5 1,5\nb 0,1 0,2\n", "line 2: '1,5' is not a number"),
        ("2 2\na 1 2\nb nan 4\n", "'b', word 2 .* NaN"),
        ("a 1 1e99\n", "infinite"),
        (binary([(b"a", [1, np.inf])]), "infinite"),
        (binary(ROWS)[:-1], "cut short in word 2"),
        ("999999999999 300\na" + " 1" * 300, "more than its 618 bytes can hold"),
        ("1 999999999\na 1\n", "limit is 1 to 100,000"),
        ("a" * 6_000_000, "not a model"),
        (b"1 1\nclich\xe9s 1\n", "encoding="),
        ("a 1 2\n".encode("utf-16"), "encoding='utf-16'"),
        (b"\x80\x04\x95pickled", "pickle"),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_a_bad_file_is_refused_with_the_cause(load, content, message):
    with pytest.raises(DataError, match=message):
        load(content)


def test_a_packed_file_that_promises_more_than_memory_is_refused(load):
    with pytest.raises(DataError, match="more than this machine's memory"):
        load(gzip.compress(b"999999999999 2\na 1 2\n"), "a.vec.gz")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding(load, encoding):
    assert load(SAME["plain.vec"].encode(encoding), encoding=encoding) == PLAIN


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("googlenews-26k.bin", {"binary": True}),
        ("googlenews-weat-words.txt", {}),
        ("word2vec-c-tokensModel.bin", {"binary": True}),
        ("word2vec-c-tokensModel.txt", {}),
        ("word2vec-gensim-euclidean.bin", {"binary": True}),
        ("glove-noheader.txt", {"no_header": True}),
        ("fasttext-lee.vec", {}),
        ("fasttext-pang-lee.vec", {"encoding": "cp1252"}),
    ],
)
def test_real_files_read_as_in_gensim(data, name, options):
    ours = load_model(data / "vectors" / name, options.get("encoding", "utf-8"))
    theirs = KeyedVectors.load_word2vec_format(data / "vectors" / name, **options)
    assert ours.words == theirs.index_to_key
    assert np.array_equal(ours.storage.matrix, theirs.vectors)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("fasttext093-agnews.ftz", "supervised fastText"),
        ("fasttext-pang-lee.vec", "encoding="),
    ],
)
def test_real_files_that_are_refused(data, name, message):
    with pytest.raises(DataError, match=message):
        load_model(data / "vectors" / name)


@pytest.mark.parametrize("name", ["a.bin", "a.vec", "glove.txt", "a.bin.gz", "a.txt.bz2"])
def test_we_and_gensim_read_each_other_exactly(tmp_path, name):
    vectors = np.random.default_rng(0).normal(size=(len(ODD_WORDS), 7)) * 10.0 ** np.arange(-6, 1)
    model = make_model(dict(zip(ODD_WORDS, vectors, strict=True)))
    path, is_binary, header = tmp_path / name, ".bin" in name, "glove" not in name
    save_model(model, path, header=header)
    theirs = KeyedVectors.load_word2vec_format(path, binary=is_binary, no_header=not header)
    assert theirs.index_to_key == model.words and np.array_equal(
        theirs.vectors, model.storage.matrix
    )
    theirs.save_word2vec_format(str(path), binary=is_binary, write_header=header)
    assert as_dict(load_model(path)) == as_dict(model)


def test_the_projector_pair(load):
    save_model(make_model({"new york": [1, 0.1], "b": [0, 2]}), Path("a.tsv"))
    assert Path("a.tsv").read_text() == "1.0\t0.1\n0.0\t2.0\n"
    assert Path("a_metadata.tsv").read_text() == "new york\nb\n"
    with pytest.raises(DataError, match=r"1 vectors, but a_metadata\.tsv has 2 words"):
        load("1\t2\n", "a.tsv")
    with pytest.raises(DataError, match="line 2"):
        load("1\t2\n3\n", "a.tsv")
    Path("a_metadata.tsv").write_text("word\tcount\nx\t9\n")
    assert load("1\t2\n", "a.tsv") == {"x": [1, 2]}


@pytest.mark.parametrize("blank", ["\xa0", "\u202f\u3000", "\ufeff", " ", ""])
def test_a_label_of_white_space_is_not_skipped_by_the_projector(load, blank):
    words = [blank, "a\xa0b", "\xa0c\xa0"]
    save_model(make_model({word: [row, 1] for row, word in enumerate(words)}), Path("a.tsv"))
    written = Path("a_metadata.tsv").read_text("utf-8")
    assert written == f"word\trow\n{blank}\t1\na\xa0b\t2\n\xa0c\xa0\t3\n"
    assert load_model(Path("a.tsv")).words == words


STARTS = {
    "nothing.txt": b"",
    "header.vec": b"2 2\n",
    "glove.txt": b"cat 1 2\n",
    "binary.bin": binary(ROWS, end=b"\n"),
}


@pytest.mark.parametrize("filler", [b"\n", b" ", b"\r\n", b"\t" * 999 + b"\n"], ids=len)
@pytest.mark.parametrize("name", STARTS)
def test_blanks_without_end_are_refused(load, name, filler):
    bomb = gzip.compress(STARTS[name]) + 1000 * gzip.compress(filler * (2**20 // len(filler)))
    with pytest.raises(DataError, match=r"over the limit of [34],000,000 characters"):
        load(bomb, f"{name}.gz")


@pytest.mark.parametrize("name", ["a.tsv", "a_metadata.tsv"])
def test_blanks_in_the_projector_pair_are_limited(load, name):
    save_model(make_model(PLAIN), Path("a.tsv"))
    Path(name).write_bytes(Path(name).read_bytes() + b" \n" * 2_000_000)
    with pytest.raises(DataError, match=f"{name} is over the limit of 3,000,000"):
        load_model(Path("a.tsv"))


def test_blanks_within_the_limit_change_nothing(load, monkeypatch):
    assert load("\n" * 5000 + "cat 1 -0.5\nété 0.25 2\n") == PLAIN
    assert load(binary(ROWS) + b" " * 100 + b"\n" * 100_000, "a.bin") == PLAIN
    monkeypatch.setattr("w2v_cli.model.formats.foreign.MAX_BLANK", 0)
    assert load("cat 1 -0.5\r\n\r\nété 0.25 2\r\n\r\n") == PLAIN


def test_gensims_projector_pair(load):
    load(SAME["plain.vec"])
    word2vec2tensor("a.vec", "g")
    assert as_dict(load_model(Path("g_tensor.tsv"))) == PLAIN


@pytest.mark.parametrize("name", ["a.bin", "a.vec.gz", "a.tsv"])
def test_what_a_format_cannot_hold_leaves_the_old_file(tmp_path, name):
    save_model(make_model(PLAIN), path := tmp_path / name)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    sparse = make_model(PLAIN, kind="ppmi", sparse=True)
    for model, message in [
        (make_model({"new \tyork": [1]}), "cannot hold the word 'new"),
        (make_model({"a": [np.nan]}), "NaN"),
        (sparse, "`svd`"),
    ]:
        with pytest.raises(DataError, match=message):
            save_model(model, path)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_an_unknown_extension_means_npz(tmp_path):
    save_model(make_model(PLAIN), tmp_path / "a.model")
    assert np.load(tmp_path / "a.model")["vectors"].tolist() == list(PLAIN.values())
    assert as_dict(load_model(tmp_path / "a.model")) == PLAIN
    with pytest.raises(OptionError, match="compressed"):
        save_model(make_model(PLAIN), tmp_path / "a.npz.gz")


def test_a_limit_shortens_all_of_a_trained_model(tmp_path):
    contexts = Contexts(np.eye(2, dtype="f4"), np.ones(2, "f4"))
    save_model(make_model(PLAIN, [9, 5], kind="word2vec", contexts=contexts), tmp_path / "a.npz")
    save_model(load_model(tmp_path / "a.npz", limit=1), tmp_path / "b.npz")
    short = load_model(tmp_path / "b.npz")
    assert (short.words, short.vocabulary.counts.tolist()) == (["cat"], [9])
    assert short.contexts.vectors.tolist() == [[1, 0]]


def test_convert_and_query(w2v):
    Path("glove.txt").write_text("new york 1 0\nzero 0 0\nparis 1 1\nrome 0 1\n")
    assert "--underscores" in w2v("convert", "glove.txt", "a.bin", status=1).err
    result = w2v("convert", "glove.txt", "a.bin", "--underscores", "--limit", 3)
    assert "3 words × 2" in result.err and not result.out
    rows = w2v("similar", "Paris", "-m", "a.bin").rows
    assert [row[:2] for row in rows] == [["new_york", "0.707107"]]
    w2v("convert", "-", "b.txt", "--no-header", stdin=Path("a.bin").read_bytes())
    assert Path("b.txt").read_text() == "new_york 1.0 0.0\nzero 0.0 0.0\nparis 1.0 1.0\n"
    assert "names no format" in w2v("convert", "a.bin", "a.csv", status=2).err
    assert "also an input" in w2v("convert", "a.bin", "a.bin", status=2).err


@pytest.mark.parametrize("joint", ["", " "])
def test_two_rows_on_one_line_are_not_one_long_word(load, joint):
    with pytest.raises(DataError, match="line 3 holds more than one row"):
        load(f"a 1 2 3\nb 1 2 3\nc 1 2 3{joint}d 4 5 6\ne 1 2 3\n")


@pytest.mark.parametrize("name", ["a.bin", "a.vec.gz", "a.txt", "a.tsv"])
def test_a_sparse_result_is_refused_a_vector_files_name(tmp_path, name):
    check_model_output(tmp_path / name, [])
    check_model_output(tmp_path / "a.model", [], dense=False)
    with pytest.raises(OptionError, match="`svd`"):
        check_model_output(tmp_path / name, [], dense=False)


@pytest.mark.parametrize("name", ["a.csv", "a.JSON"])
def test_a_misleading_name_gets_an_npz_and_a_warning(tmp_path, caplog, name):
    save_model(make_model(PLAIN), tmp_path / name)
    assert np.load(tmp_path / name)["vectors"].tolist() == list(PLAIN.values())
    assert "is an .npz model" in caplog.text


def test_numpys_print_options_do_not_change_exported_text(tmp_path):
    with np.printoptions(legacy="1.13"):
        save_model(make_model({"a": [1 / 3]}), tmp_path / "a.vec")
    assert (tmp_path / "a.vec").read_text() == "1 1\na 0.33333334\n"


SPACED = ["plan b", "new york", "a car", "the end ", "São Paulo", "a b c d", "route 66", "東 京"]


@pytest.mark.parametrize("end", [b"", b"\n"])
@pytest.mark.parametrize("dim", [10, 100])
def test_binary_words_that_hold_spaces_are_read_whole(load, caplog, dim, end):
    words = [f"{n or ''}{word}" for n in range(100) for word in [*SPACED[:4], "x", *SPACED[4:]]]
    vectors = np.random.default_rng(0).normal(size=(len(words), dim)).astype("f4").tolist()
    content = binary(list(zip(map(str.encode, words), vectors, strict=True)), end=end)
    assert load(content, "a.bin") == dict(zip(words, vectors, strict=True))
    assert load(content, "a.bin", limit=1) == {"plan b": vectors[0]}
    assert "hold a space, such as 'plan b'" in caplog.text


@pytest.mark.parametrize("end", [b"", b"\n"])
@pytest.mark.parametrize(("dim", "scale"), [(1, 1), (3, 1), (20, 1e-20), (20, 1e9)])
def test_numbers_that_look_like_text_are_not_taken_into_the_word(load, dim, scale, end):
    vectors = np.random.default_rng(0).normal(0, scale, (5000, dim)).astype("f4").tolist()
    rows = {f"w{number}": vector for number, vector in enumerate(vectors)}
    assert load(binary([(w.encode(), row) for w, row in rows.items()], end=end), "a.bin") == rows
