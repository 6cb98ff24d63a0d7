"""`embed` and `search`: a vector for each document, and ranking documents against a query."""
