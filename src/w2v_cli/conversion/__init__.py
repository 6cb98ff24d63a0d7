"""`convert`: from one format of vectors to another."""
