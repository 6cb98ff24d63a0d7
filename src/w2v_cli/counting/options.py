"""The options of `tfidf` and `ppmi`."""

from pathlib import Path
from typing import Annotated, ClassVar, TypeAlias

from w2v_cli.base.options import Needs, Option, Options
from w2v_cli.model.parts import Scheme

MemoryCheck: TypeAlias = Annotated[
    bool, Option("Refuse work that free memory could not hold.", expert=True)
]


class CountingOptions(Options):
    AUTO_SVD_POWER: ClassVar[float]

    counts: Annotated[
        Path | None,
        Option("Start from this table of counts, not from a corpus.", metavar="TABLE.csv"),
    ] = None
    svd: Annotated[
        int | None,
        Option("Save dense vectors of this length.", low=1, high=2000, none="off", metavar="D"),
    ] = None
    svd_power: Annotated[
        float | None,
        Option(
            "Scale by the singular values to this power. Auto: 1 for tfidf, 0.5 for ppmi.",
            low=0,
            high=2,
            none="auto",
            expert=True,
        ),
        Needs("svd"),
    ] = None
    seed: Annotated[
        int, Option("Seeds the randomised SVD.", low=0, high=2**32 - 1, expert=True), Needs("svd")
    ] = 1
    memory_check: MemoryCheck = True


class TfidfOptions(CountingOptions):
    AUTO_SVD_POWER = 1.0

    scheme: Annotated[Scheme, Option("How a count becomes a weight.")] = "textbook"
    k1: Annotated[
        float,
        Option("BM25: how long repeats go on counting.", low=0, high=1000, expert=True),
        Needs("scheme=bm25"),
    ] = 1.5
    b: Annotated[
        float,
        Option("BM25: how much length is held against.", low=0, high=1, expert=True),
        Needs("scheme=bm25"),
    ] = 0.75
    prior: Annotated[
        float | None,
        Option(
            "Log-odds: the prior's weight in tokens. Auto: 500, or less for short documents.",
            low=1,
            high=10**15,
            none="auto",
            expert=True,
        ),
        Needs("scheme=log-odds"),
    ] = None
    memory_check: Annotated[MemoryCheck, Needs("svd")] = True


class PpmiOptions(CountingOptions):
    AUTO_SVD_POWER = 0.5

    window: Annotated[int, Option("Context words on each side.", low=1, high=1000)] = 4
    alpha: Annotated[float, Option("Raise the contexts' counts to this power.", low=0, high=1)] = (
        0.75
    )
    add_k: Annotated[float, Option("Add this to each count.", low=0, high=10**9, expert=True)] = 0.0
    shift: Annotated[
        float, Option("Subtract log2 of this from each PMI.", above=0, expert=True)
    ] = 1.0
