"""Word vectors, dense or sparse, and the questions that they answer."""
