"""From sources to documents, and from those to a vocabulary and its ids."""
