# Neighbours of the same kind: words that could stand in the same place in a sentence.
#
#   w2v train texts/ -c configs/narrow.yaml
train:
  window: 1
