# Better analogies from ten million words or more, for four or five times the default time.
#
#   w2v train texts/ -c configs/best.yaml
train:
  dim: 200
  neg: 15
  window: 7
  subwords: true
