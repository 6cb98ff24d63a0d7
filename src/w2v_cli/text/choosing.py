"""From a command's options to the `TextRules` that they ask for."""

from dataclasses import replace

from w2v_cli.text.boundaries import icu_breaker
from w2v_cli.text.languages import language_code
from w2v_cli.text.options import TextOptions
from w2v_cli.text.phrase_file import read_phrases
from w2v_cli.text.stopwords import with_stopwords
from w2v_cli.text.tokens import TextRules, stemmer


def rules_for(options: TextOptions, stem: str | None = None) -> TextRules:
    """The rules that the options ask for, with the lists that they name read in."""
    if stem:
        stemmer(stem)  # an unknown language is reported before any reading
    if options.tokenizer == "icu":
        icu_breaker()  # and so is a missing library
    rules = TextRules(
        tokenizer=options.tokenizer,
        keep_case=options.keep_case or options.tokenizer == "items",
        language=language_code(options.language) if options.language else None,
        strip_accents=options.strip_accents,
        stem=stem,
    )
    if options.phrases:
        phrases = sorted(row.phrase for row in read_phrases(options.phrases, rules))
        rules = replace(rules, phrases=tuple(phrases))
    if options.stopwords:
        rules = with_stopwords(rules, options.stopwords, options.encoding)
    return rules
