"""Taking the text out of a file. `extract.py` chooses the format, and each has its own module."""
