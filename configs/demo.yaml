# What `make demo` trains. The corpus is generated, by recipes/generate_demo.py.
#
#   w2v train -c configs/demo.yaml
#   w2v analogy king man woman
corpus: ../corpora/demo.txt

train:
  # Its two hundred or so words differ in a handful of ways, which few dimensions can hold.
  dim: 32
  epochs: 60
