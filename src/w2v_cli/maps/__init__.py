"""`pca` and `clusters`: words laid out in the plane, and sorted into groups."""
