"""The kinds of benchmark file, and their readers."""
