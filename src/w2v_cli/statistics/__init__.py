"""Intervals and tests, for the features that put an error on what they measure."""
