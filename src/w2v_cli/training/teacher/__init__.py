"""`train --teacher`: word vectors whose sums give a sentence model's answers."""
