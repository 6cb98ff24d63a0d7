# Skip-gram with negative sampling and nothing else, on the engine that reads like the equations.
# It takes a pair at a time, so give it little text. docs/word2vec.md derives each step.
#
#   w2v train corpora/toy.txt -c configs/textbook.yaml
tokenizer: whitespace
min-count: 1

train:
  engine: reference
  plain: true
  dim: 10
  window: 2
  fixed-window: true
  sample: 0
  epochs: 100
  # The same rate at the start and at the end.
  lr: 0.05
  min-lr: 0.05
  # Leave the vectors as gradient descent left them.
  center: false
