"""Benchmarks, word lists and outside figures."""
