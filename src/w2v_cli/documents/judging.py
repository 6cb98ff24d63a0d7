"""`search --qrels`: a ranking against TREC's judgements, by trec_eval's definitions."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import fmean
from typing import NamedTuple
from urllib.parse import unquote

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import log, some_of
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.limit import Limit
from w2v_cli.reading.tables.names import naming
from w2v_cli.reading.tables.table import parse_table

DEPTH = 1000
"""So many hits of each query are judged, as in TREC."""
_LIMIT = Limit("a file of judgements")
_COLUMNS = (
    ("query-id", "query_id", "qid", "query", "topic"),
    ("corpus-id", "corpus_id", "doc_id", "docid", "docno", "document"),
    ("score", "relevance", "rel", "grade", "label"),
)


class RankingScore(NamedTuple):
    metric: str
    score: float
    queries: int


def read_qrels(path: Path, encoding: str) -> dict[str, dict[str, int]]:
    """For each query, each judged document's grade. BEIR's three columns are read too."""
    judged: dict[str, dict[str, int]] = {}
    for number, cells in _rows(path, encoding):
        if not any(cells):
            continue
        is_graded = cells[-1].removeprefix("-").removesuffix(".0").isdecimal()
        if len(cells) in (3, 4) and is_graded:
            judged.setdefault(cells[0], {})[cells[-2]] = int(float(cells[-1]))
        elif number > 1 or len(cells) not in (3, 4):  # the first may be a header
            raise DataError(
                f"{path}, line {number}: expected a query's id, a 0, a document and a whole "
                "number, with spaces or tabs between them."
            )
    if not judged:
        raise DataError(f"{path} holds no judgements.")
    return judged


def _rows(path: Path, encoding: str) -> Iterator[tuple[int, list[str]]]:
    """Where a header names the columns, they may be in any order and their cells hold spaces."""
    lines, table = _LIMIT.lines_of(Source.of(path), encoding), None
    with suppress(DataError):  # it is no table by the separator that was guessed
        table = parse_table(lines, str(path), naming(*_COLUMNS))
    if not (table and table.header):
        yield from enumerate(map(str.split, lines), 1)
        return
    places = [at for names in _COLUMNS if (at := table.find(*names)) is not None]
    for number, cells in table.rows:
        yield number, [cells[at] for at in places if at < len(cells)]


def judge(
    rankings: Mapping[str, Sequence[tuple[str, float]]],
    qrels: Mapping[str, Mapping[str, int]],
    documents: Iterable[str],
) -> list[RankingScore]:
    """`rankings` has every query that was asked, also those with no hit."""
    names = set(documents)
    # A TREC file cannot hold a space, so `--format trec` writes %20.
    grades = {
        query: {name if name in names else unquote(name): g for name, g in qrels[query].items()}
        for query in rankings
        if query in qrels
    }
    if not grades:
        raise DataError(f"None of the queries is judged. Those that are: {some_of([*qrels], 3)}.")
    named = {name for each in grades.values() for name in each}
    if missing := sorted(named - names):
        cause = f"{len(missing):,} of the {len(named):,} judged documents: {some_of(missing, 3)}."
        if len(missing) == len(named):
            raise DataError(f"There is none of the {cause} Are they named by the same ids?")
        log.warning(f"No query can find {cause}")
    # A query with no hit scores 0, as with trec_eval's -c.
    scores = [_scores(_without_itself(q, rankings[q], grades[q]), grades[q]) for q in grades]
    metrics = zip(("map", "ndcg@10", "recall@100"), zip(*scores, strict=True), strict=True)
    return [RankingScore(metric, fmean(each), len(scores)) for metric, each in metrics]


def _without_itself(
    query: str, ranking: Sequence[tuple[str, float]], grades: Mapping[str, int]
) -> list[tuple[str, float]]:
    """A query may be one of the documents, as in BEIR. Elsewhere an equal id is mere chance."""
    is_itself = bool(ranking) and (query, ranking[0][1]) in ranking and grades.get(query, 0) <= 0
    return [hit for hit in ranking if not (is_itself and hit[0] == query)]


def _scores(ranking: Sequence[tuple[str, float]], grades: Mapping[str, int]) -> tuple[float, ...]:
    """Of equal scores, the later name comes first."""
    ordered = sorted(ranking, key=lambda hit: (hit[1], hit[0]), reverse=True)
    gains = [max(0, grades.get(name, 0)) for name, _ in ordered]
    if not (ideal := sorted((grade for grade in grades.values() if grade > 0), reverse=True)):
        return 0, 0, 0
    ranks = [rank for rank, gain in enumerate(gains, 1) if gain]
    precision = sum(found / rank for found, rank in enumerate(ranks, 1)) / len(ideal)
    recall = sum(rank <= 100 for rank in ranks) / len(ideal)
    return precision, _discounted(gains) / _discounted(ideal), recall


def _discounted(gains: Sequence[int]) -> float:
    return sum(gain / math.log2(rank + 1) for rank, gain in enumerate(gains[:10], 1))
