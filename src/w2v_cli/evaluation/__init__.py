"""`eval`: reading benchmarks, and scoring models on them."""
