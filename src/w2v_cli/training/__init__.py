"""word2vec: from a `Corpus` to a `Model`."""
