"""From text to tokens: tokenizers, stop words and phrases."""
