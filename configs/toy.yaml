# Four sentences: few enough to follow by hand, and too few to teach meaning.
#
#   w2v train -c configs/toy.yaml
#   w2v similar cat -c configs/toy.yaml
corpus: ../corpora/toy.txt
min-count: 1

train:
  dim: 10
  window: 2
  epochs: 200
  # Every word of so short a text is frequent, so keep them all.
  sample: 0

similar:
  top: 5
