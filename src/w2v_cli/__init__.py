"""Turn your own text into word vectors and ask them questions."""

import logging

logging.getLogger(__name__).addHandler(logging.NullHandler())
