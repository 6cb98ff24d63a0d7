"""What can be learnt from finished vectors: projections, scores, drift and bias."""
