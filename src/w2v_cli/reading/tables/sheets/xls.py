"""The details of an `.xls` sheet."""

import io

from w2v_cli.reading.tables.sheets.details import Details, padded_digits, shows_a_date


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
    formats = {key: padded_digits(each.format_str or "") for key, each in book.format_map.items()}
    digits = {at: formats.get(style.format_key) for at, style in enumerate(book.xf_list)}
    dates = {key for key, each in book.format_map.items() if shows_a_date(each.format_str or "")}
    sheet, found = book.sheet_by_name(name), Details()
    for row in range(sheet.nrows):
        for column, kind in enumerate(sheet.row_types(row)):
            if kind == xlrd.XL_CELL_ERROR:
                found.lacks_value(row, column)
            elif kind == xlrd.XL_CELL_DATE:
                if book.xf_list[sheet.cell_xf_index(row, column)].format_key in dates:
                    days = float(sheet.cell_value(row, column))
                    found.early_date(row, column, days, bool(book.datemode))
            elif kind == xlrd.XL_CELL_NUMBER and (
                width := digits.get(sheet.cell_xf_index(row, column))
            ):
                found.pad(row, column, float(sheet.cell_value(row, column)), width)
    return found
