# Neighbours on the same topic: words that turn up in the same passages.
# A window stops at the end of a line, so hard-wrapped prose also needs --context paragraphs.
#
#   w2v train texts/ -c configs/wide.yaml
train:
  window: 15
