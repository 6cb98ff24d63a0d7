"""Helpers for tests."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from w2v_cli.base.options import Typed
from w2v_cli.model.model import Model
from w2v_cli.model.parts import Facts
from w2v_cli.model.storage import Dense, Sparse
from w2v_cli.reading.corpus.vocabulary import Vocabulary
from w2v_cli.reading.text.stopwords import with_stopwords

ROOT = Path(__file__).resolve().parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
DEMO = ROOT / "corpora" / "demo.txt"
PROGRAM = [sys.executable, "-m", "w2v_cli"]


@dataclass
class Result:
    out: str
    err: str

    @property
    def rows(self):
        return [line.split("\t") for line in self.out.split("\n")[:-1]]


def run_w2v(*arguments, stdin=b"", status=0, env=None, **popen):
    """Run the program, and check its exit status and that it shows no traceback."""
    done = subprocess.run(
        [*PROGRAM, *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        env={**os.environ, **(env or {})},
        timeout=300,
        **popen,
    )
    result = Result(done.stdout.decode(), done.stderr.decode())
    assert "Traceback" not in result.err, result.err
    assert done.returncode == status, result.err
    return result


def make_model(vectors, counts=None, kind="imported", options=(), sparse=False, **parts):
    """A model from `{word: vector}`."""
    counts = np.zeros(len(vectors), np.int64) if counts is None else np.array(counts, np.int64)
    matrix = np.array(list(vectors.values()), np.float32)
    return Model(
        vocabulary=Vocabulary(list(vectors), counts),
        storage=Sparse(csr_array(matrix)) if sparse else Dense(matrix),
        facts=Facts(kind=kind, options=dict(options)),
        foreign=kind == "imported",
        **parts,
    )


def assert_holds_all_of(new, old):
    """A file that was saved again has the older one's arrays and facts, but for what leaked."""
    with np.load(old) as before, np.load(new) as after:
        for member in set(before) - {"meta", "index_meta", "rare_words"}:
            np.testing.assert_array_equal(after[member], before[member], strict=True)
        then, now = (json.loads(file["meta"].tobytes()) for file in (before, after))
        assert "rare_words" not in after
    assert then.pop("text").items() <= now["text"].items()
    assert all(now[key] == then[key] for key in then if key != "format_version")


def write_log(path, sessions):
    """A log of the items I0, I1, …, from each session's numbers."""
    rows = (f"s{s},{t},I{n}\n" for s, each in enumerate(sessions) for t, n in enumerate(each))
    Path(path).write_text("session,time,item\n" + "".join(rows))
    return path


def listed_stopwords(name, rules):
    return with_stopwords(rules, Typed([name]), "utf-8").stopwords
