# Neighbours on the same topic: words that turn up in the same passages.
#
#   w2v train texts/ -c configs/wide.yaml
train:
  window: 15
