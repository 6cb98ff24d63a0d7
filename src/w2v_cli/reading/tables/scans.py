"""SQL with which the engine reads a text file, whose dialect our own reader has found.

The columns are c0, c1 and so on. A query fails where the two readers might differ.
"""

from collections.abc import Sequence

from w2v_cli.reading.files.sources import Source, is_utf8
from w2v_cli.reading.tables.delimited import ONE_COLUMN
from w2v_cli.reading.tables.engine import Engine
from w2v_cli.reading.tables.table import Table


def delimited_scan(engine: Engine, source: Source, encoding: str, table: Table, text: int) -> str:
    """Without empty rows, and repeats of the header. `text` is a column that is seldom empty."""
    names, skip = [f"c{n}" for n in range(len(table.header))], table.header_line
    if skip > 1 or "\n" in "".join(table.header) or not _is_in_utf8(source, encoding):
        above = table.sample[0].line - 1 if names[1:] else skip
        file, skip = engine.file(source, encoding, above), 0
    else:
        file = engine.file(source)
    separator = engine.value("\x1f" if table.separator == ONE_COLUMN else table.separator)
    scan = f"""read_csv(
        {file}, columns = {dict.fromkeys(names, "VARCHAR")}, delim = {separator}, skip = {skip},
        quote = '"', escape = '"', header = false, auto_detect = false, compression = 'none',
        allow_quoted_nulls = false, hive_partitioning = false)"""
    if len(names) == 1:
        return f"{scan} WHERE c0 IS NOT NULL"
    whole, header = f"concat({', '.join(names)})", engine.value("".join(table.header))
    # Between tabs, two stray quotation marks can make several rows look like one.
    breaks = [f"contains({name}, chr(10))" for name in names if table.separator in ("\t", "::")]
    breaks += [f"{name} ^@ '  '" for name in names]  # it skips only one space before a quote
    return rf"""{scan} WHERE CASE
        WHEN {" OR ".join(breaks)} THEN error('')
        WHEN c{text} = {engine.value(table.header[text])} THEN {whole} <> {header}
        WHEN c{text} >= '!' THEN true
        ELSE regexp_matches({whole}, '\S') END"""


def json_scan(
    engine: Engine, source: Source, encoding: str, table: Table, places: Sequence[int]
) -> str:
    """Of JSON Lines in which none of these values is missing or nested."""
    file = engine.file(source, None if _is_in_utf8(source, encoding) else encoding)
    columns = engine.value({table.header[at]: "VARCHAR" for at in places})
    names = [f"c{at}" for at in places]
    are_plain = (
        f"if({c} ^@ '[' OR {c} ^@ '{{', NOT json_valid({c}), {c} IS NOT NULL)" for c in names
    )
    return f"""read_json(
        {file}, columns = {columns}, format = 'newline_delimited', compression = 'uncompressed',
        hive_partitioning = false) AS scanned({", ".join(names)})
        WHERE if({" AND ".join(are_plain)}, true, error(''))"""


def _is_in_utf8(source: Source, encoding: str) -> bool:
    with source.open_text(encoding) as text:
        return is_utf8(text.encoding)
