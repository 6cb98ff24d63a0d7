"""Finding columns by their names."""

import re
from collections.abc import Sequence

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import did_you_mean
from w2v_cli.reading.tables.cells import caseless
from w2v_cli.reading.tables.delimited import HeaderTest


def naming(*columns: str | Sequence[str]) -> HeaderTest:
    """The test for a header that has all these columns. Each is a name, or several to try."""
    wanted = [set(map(_key, [each] if isinstance(each, str) else each)) for each in columns]
    return lambda cells: all(names.intersection(map(_key, cells)) for names in wanted)


def find_column(names: Sequence[str], header: Sequence[str], path: str) -> int | None:
    """Where the first present of these columns is: as typed, or else in any letter case."""
    keys = list(map(_key, header))
    for name in names:
        places = [at for at, heading in enumerate(header) if heading == name]
        places = places or [at for at, key in enumerate(keys) if key == _key(name)]
        if len(places) > 1:
            raise DataError(
                f"{path} has {len(places)} columns called {name!r}. Rename all but one."
            )
        if places:
            return places[0]
    return None


def no_column(name: str, header: Sequence[str], path: str, remedy: str) -> DataError:
    names = [heading[:40] for heading in header if heading]
    listed = ", ".join(map(repr, names[:50])) or "none"
    return DataError(
        f"{path} has no column {name!r}. Its columns are: {listed}.{did_you_mean(name, names)} "
        + remedy
    )


def _key(name: str) -> str:
    """`Query ID` is `query_id`, and R makes `query.id` of it. RecBole adds a type."""
    untyped = re.sub(r":(token|float)(_seq)?$", "", caseless(name[:1000]))
    return re.sub("[ .]", "_", untyped)
