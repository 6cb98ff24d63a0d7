"""`compare` and `senses`: a vector for each use of a word, from the words around it."""
