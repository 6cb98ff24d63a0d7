"""What the benchmarks share: their data, timing a whole process, and printing a result."""

import gzip
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from w2v_cli.reading.text.tokens import TextRules

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("W2V_DATA", ROOT.parent / "shared" / "data")).resolve()
WORK = ROOT / "out" / "bench"
LINES = {"full": None, "quick": 52_000, "1m": 13_000}
"""How many lines of the Wikipedia corpus each size takes: 17M, 4M and 1M tokens."""


@dataclass
class Run:
    seconds: float
    peak_mb: float
    out: str


def wikipedia(size="full"):
    """The corpus, unpacked."""
    packed = DATA / "wikipedia-17m.txt.gz"
    if not packed.exists():
        sys.exit(f"{packed} is missing. Set W2V_DATA to the folder that holds it.")
    with gzip.open(packed, "rt", encoding="utf-8") as lines:
        return cached_text(f"wikipedia-{size}.txt", islice(lines, LINES[size]))


def tokenised(corpus):
    """The same tokens as ours, separated by spaces: a peer's best case."""
    split = TextRules().split
    with corpus.open(encoding="utf-8") as lines:
        return cached_text(f"{corpus.stem}.tokens", (" ".join(split(x)) + "\n" for x in lines))


def cached_text(name, lines):
    """A file in the work folder, written from `lines` unless an earlier run has done so."""
    path = WORK / name
    if not path.exists():
        WORK.mkdir(parents=True, exist_ok=True)
        with (WORK / "partial").open("w", encoding="utf-8") as file:
            file.writelines(lines)
        (WORK / "partial").replace(path)
    return path


def timed(*command, env=None):
    """Run a whole process in the work folder, with no OPENBLAS_* variable set."""
    WORK.mkdir(parents=True, exist_ok=True)
    clean = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    started = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), cwd=WORK, env=clean | (env or {}), stdout=subprocess.PIPE
    )
    out = process.stdout.read().decode()
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if status:
        sys.exit(f"This failed: {command}")
    return Run(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), out)


def w2v(*arguments, env=None):
    return timed(sys.executable, "-m", "w2v_cli", *arguments, "-q", env=env)


def python(code):
    """A peer, as a whole process."""
    return timed(sys.executable, "-c", code)


def median_of(runs, job):
    """The run of median time, for jobs short enough that noise matters."""
    return sorted((job() for _ in range(runs)), key=lambda run: run.seconds)[runs // 2]


def report(name, value, *, at_least=None, at_most=None, note=""):
    """Print one figure beside its target, if it has one."""
    target = ""
    if at_least is not None:
        target = f"≥ {at_least:g} {'met' if value >= at_least else 'MISSED'}"
    if at_most is not None:
        target = f"≤ {at_most:g} {'met' if value <= at_most else 'MISSED'}"
    print(f"{name:<52}{value:>9.3f}  {target:<16}{note}".rstrip(), flush=True)
