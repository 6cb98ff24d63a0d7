"""`concordance`: words in the passages where they were written."""
