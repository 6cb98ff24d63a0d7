"""From files to a `Corpus`: sources, documents, tokens, a vocabulary and ids."""
