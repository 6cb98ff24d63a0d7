"""`explain`: the steps of training, laid out for a student."""
