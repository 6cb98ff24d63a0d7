"""Vectors made by counting: tf-idf and PPMI, sparse or reduced by SVD."""
