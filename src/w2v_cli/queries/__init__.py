"""`similar`, `analogy` and `info`: asking a model about its words."""
