"""From a command's options to the `TextRules` that they ask for."""

from dataclasses import replace

from w2v_cli.text.options import TextOptions
from w2v_cli.text.phrase_file import read_phrases
from w2v_cli.text.stopwords import load_stopwords
from w2v_cli.text.tokens import TextRules, stemmer


def rules_for(options: TextOptions, stem: str | None = None) -> TextRules:
    """The rules that the options ask for, with the lists that they name read in."""
    if stem:
        stemmer(stem)  # an unknown language is reported before any reading
    rules = TextRules(tokenizer=options.tokenizer, keep_case=options.keep_case, stem=stem)
    if options.stopwords:
        lists = [
            load_stopwords(name, rules, options.encoding) for name in options.stopwords if name
        ]
        rules = replace(rules, stopwords=tuple(sorted(set().union(*lists))))
    if options.phrases:
        phrases = sorted(row.phrase for row in read_phrases(options.phrases, rules))
        rules = replace(rules, phrases=tuple(phrases))
    return rules
