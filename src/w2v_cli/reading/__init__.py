"""Users' files go in, and a `Corpus` or a `Table` comes out."""
