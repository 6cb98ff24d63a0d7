"""Texts as a word model reads them, and their vectors."""
