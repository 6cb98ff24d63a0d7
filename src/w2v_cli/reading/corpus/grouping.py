"""`--where`, `--order-by` and `--group-by`, as one query of the engine's."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag, log
from w2v_cli.reading.corpus.groups import keys_and_names, warn_of_no_value
from w2v_cli.reading.tables.conditions import Condition, sql_of
from w2v_cli.reading.tables.engine import Engine
from w2v_cli.reading.tables.values import Values
from w2v_cli.reading.text.options import TextOptions


def arranged(
    columns: Mapping[str, Values], conditions: Sequence[Condition], options: TextOptions, unit: str
) -> tuple[str, str | None]:
    """A query from its FROM on; and any table of groups, with the `name` and `size` of each.

    Equal rows stay in the order given, and a group stands where its earliest row does.
    """
    first = next(iter(columns.values()))
    engine, rows = first.engine, first.table
    kept = _kept(columns, conditions, unit) if conditions else "true"
    place = _place(columns[options.order_by]) if options.order_by else "NULL::INT"
    if not options.group_by:
        _warn_of_unplaced(engine, f"count(*) - count({place}) FROM {rows} WHERE {kept}", options)
        return f"FROM {rows} WHERE {kept} ORDER BY {place} NULLS LAST, rowid", None

    # Keys are worked out for each distinct cell, and not for each row.
    by = [columns[name] for name in dict.fromkeys(options.group_by)]
    cells = ", ".join(column.sql for column in by)
    distinct = engine.table(f"""
        SELECT {cells}, min(rowid) AS first, min({place}) AS earliest, count(*) AS size,
            count(*) - count({place}) AS unplaced
        FROM {rows} WHERE {kept} GROUP BY {cells} ORDER BY first""")

    def place_of(rowid: int) -> str:
        assert first.place_of
        return first.place_of(
            engine.rows(f"SELECT first FROM {distinct} WHERE rowid = {rowid}")[0][0]
        )

    by_distinct = [replace(each, table=distinct, place_of=place_of) for each in by]
    groups, numbers = _groups(by_distinct, options, unit)
    _warn_of_unplaced(
        engine,
        f"sum(unplaced) FROM {distinct} JOIN {numbers} USING ({cells}) WHERE unplaced > 0",
        options,
    )
    order = f"number, {place} NULLS LAST, {rows}.rowid"
    return f"FROM {rows} JOIN {numbers} USING ({cells}) WHERE {kept} ORDER BY {order}", groups


def _kept(columns: Mapping[str, Values], conditions: Sequence[Condition], unit: str) -> str:
    asked = [columns[each.column] for each in conditions]
    engine, rows, kept = asked[0].engine, asked[0].table, sql_of(conditions, columns.__getitem__)
    ((count, seen),) = engine.rows(
        f"SELECT (SELECT count(*) FROM {rows} WHERE {kept}), count(*) FROM {rows}"
    )
    where = " ".join(map(str, conditions))
    if not count:
        (cells,) = engine.rows(f"SELECT {', '.join(c.text for c in asked)} FROM {rows} LIMIT 1")
        values = ", ".join(repr(cell[:40]) for cell in cells)
        raise DataError(f"No {unit} matches {where}. The first of {seen:,} has {values}.")
    log.info(f"{where} kept {count:,} of {seen:,} {unit}s.")
    return kept


def _groups(by: list[Values], options: TextOptions, unit: str) -> tuple[str, str]:
    """The groups in order, and each distinct cell with its group's `number`."""
    engine, parts = by[0].engine, keys_and_names(by, options.bin)
    keys = [f"key{n}" for n in range(len(by))]
    found = ", ".join(f"{part.key} AS {key}" for part, key in zip(parts, keys, strict=True))
    keyed, joint = engine.table(f"SELECT *, {found} FROM {by[0].table}"), ", ".join(keys)
    for column, key in zip(by, keys, strict=True):
        lacking = f"SELECT {column.text}, sum(size)::BIGINT FROM {keyed} WHERE {key} IS NULL"
        warn_of_no_value(
            dict(engine.rows(f"{lacking} GROUP BY 1 ORDER BY 1")), flag.group_by, column.name
        )
    groups = engine.table(f"""
        SELECT {joint}, min(first) AS first, max(first) AS last, sum(size)::BIGINT AS total
        FROM {keyed} WHERE {" AND ".join(f"{key} IS NOT NULL" for key in keys)}
        GROUP BY {joint} ORDER BY min(earliest) NULLS LAST, min(first)""")
    if not engine.rows(f"FROM {groups} LIMIT 1"):
        raise DataError(f"{flag.group_by} {options.group_by[0]!r} has no value for any {unit}.")
    name = f"concat_ws(' / ', {', '.join(part.name for part in parts)})"
    for ends in engine.rows(f"SELECT first, last FROM {groups} WHERE first < last LIMIT 1"):
        names = engine.rows(
            f"SELECT {name} FROM {keyed} WHERE first IN (?, ?) ORDER BY first", *ends
        )
        if (a := names[0][0]) != (b := names[1][0]):
            log.info(f"Two spellings of one value, such as {a!r:.50} and {b!r:.50}, are one group.")
    cells = ", ".join(column.sql for column in by)
    numbers = (
        f"SELECT {cells}, {groups}.rowid::INT AS number FROM {keyed} JOIN {groups} USING ({joint})"
    )
    if by[1:]:  # a value is spelt as it first was, in all its combinations
        usual = (
            f"arg_min({part.name}, first) OVER (PARTITION BY {key})"
            for part, key in zip(parts, keys, strict=True)
        )
        name = f"concat_ws(' / ', {', '.join(usual)})"
    spelt = f"(SELECT first, {name} AS name FROM {keyed})"
    named = f"SELECT name, total AS size FROM {groups} JOIN {spelt} USING (first)"
    return f"({named} ORDER BY {groups}.rowid)", engine.table(numbers)


def _place(column: Values) -> str:
    """Numbers among dates must be dates too, as a bare year is."""
    if column.number:
        return column.number
    dates = column.all_dates(flag.order_by)
    if len(kinds := dict.fromkeys(each.kind for each in dates.formats)) > 1:
        raise DataError(
            f"{flag.order_by} {column.name!r} mixes {' and '.join(kinds)}. Use one kind."
        )
    return dates.utc


def _warn_of_unplaced(engine: Engine, counting: str, options: TextOptions) -> None:
    if options.order_by and (count := engine.rows(f"SELECT {counting}")[0][0]):
        log.warning(f"Put last {count:,} with no value for {flag.order_by} {options.order_by!r}.")
