"""Rows and columns of users' tables."""
