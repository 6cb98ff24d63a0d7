# A first look at ten million words or more, in about a third of the default time.
# Less text needs more passes than this, and takes only seconds with no config.
#
#   w2v train texts/ -c configs/fast.yaml
train:
  epochs: 3
  lr: 0.04
  window: 3
  noise-power: 0.6
