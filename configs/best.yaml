# Better analogies from ten million words or more, for about four times the default time.
#
#   w2v train texts/ -c configs/best.yaml
train:
  dim: 200
  neg: 15
  window: 7
