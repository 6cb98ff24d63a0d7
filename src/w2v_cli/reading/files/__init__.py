"""Paths, archives and atomic writes."""
