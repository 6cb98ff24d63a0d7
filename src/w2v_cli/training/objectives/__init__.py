"""What is learned: an `Objective` for each `--arch`, and one for the softmax."""
