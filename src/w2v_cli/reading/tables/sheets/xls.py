"""The details of an `.xls` sheet."""

import io

from w2v_cli.reading.tables.sheets.details import Details


def details(data: bytes, name: str) -> Details:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=data,
        logfile=io.StringIO(),
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,  # a complaint about the container of many sound files
    )
    formats = {key: each.format_str or "" for key, each in book.format_map.items()}
    by_style = {at: formats.get(style.format_key, "") for at, style in enumerate(book.xf_list)}
    sheet, found = book.sheet_by_name(name), Details()
    for row in range(sheet.nrows):
        for column, kind in enumerate(sheet.row_types(row)):
            if kind == xlrd.XL_CELL_ERROR:
                found.lacks_value(row, column)
            elif kind in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                number = sheet.cell_value(row, column)
                format = by_style.get(sheet.cell_xf_index(row, column), "")
                found.has_number(row, column, float(number), format, bool(book.datemode))
    return found
