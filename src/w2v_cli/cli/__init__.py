"""The program: its wiring, its output, and the one place where an error ends it."""
