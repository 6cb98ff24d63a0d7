"""Spreadsheets. `rows.py` is the way in."""
