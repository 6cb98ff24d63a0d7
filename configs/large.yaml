# Hundreds of millions of words or more. The tokens wait on disk, 4 bytes each, in $TMPDIR.
#
#   w2v train texts/ -c configs/large.yaml
min-count: 20
# Memory is 8 bytes × dim × words, and about 0.5 GB more: 2.9 GB at this limit.
max-vocab: 1000000

train:
  dim: 300
  epochs: 5
  lr: 0.025
  sample: 1e-5
  # If the run is stopped, the same command goes on from its last checkpoint.
  resume: true
