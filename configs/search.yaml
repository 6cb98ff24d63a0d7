# Searching English text. Give it to `w2v tfidf`; the model then reads queries the same way.
#
#   w2v tfidf documents/ -c configs/search.yaml -n 0
#   w2v search "heat transfer in slabs" -c configs/search.yaml
stopwords: english

tfidf:
  stem: english
  scheme: bm25
  # Latent dimensions find documents that use other words for the same thing, but blur rare
  # words. To look up names and codes, add --svd off.
  svd: 200
