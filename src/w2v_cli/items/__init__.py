"""`recommend`, and all that is particular to items: their names, histories and next events."""
