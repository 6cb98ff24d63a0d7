"""From a command's options to the `TextRules` that they ask for."""

from dataclasses import replace

from w2v_cli.base.idle import idle
from w2v_cli.base.messages import flag
from w2v_cli.reading.text.boundaries import icu_breaker
from w2v_cli.reading.text.languages import language_code
from w2v_cli.reading.text.lemmas import lemma_language
from w2v_cli.reading.text.options import TextOptions
from w2v_cli.reading.text.phrase_file import read_phrases
from w2v_cli.reading.text.stopwords import with_stopwords
from w2v_cli.reading.text.tokens import TextRules, stemmer


def rules_for(options: TextOptions) -> TextRules:
    """The rules that the options ask for, with the lists that they name read in."""
    # An unknown language or a missing library is reported before any reading.
    if options.stem:
        stemmer(options.stem)
    if options.tokenizer == "icu":
        icu_breaker()
    if options.of_items:
        idle("keep_case", "language", "strip_accents", when="for items, which stay as written")
    elif options.keep_case:
        idle("language", when="where the case is kept")
    rules = TextRules(
        tokenizer=options.tokenizer,
        keep_case=options.keep_case or options.of_items,
        language=language_code(options.language, flag.language) if options.language else None,
        strip_accents=options.strip_accents,
        lemmas=lemma_language(options.lemmas) if options.lemmas else None,
        stem=options.stem,
        tokenizer_version=3 if options.of_items or options.strip_accents else 2,
    )
    if options.phrases:
        phrases = sorted(row.phrase for row in read_phrases(options.phrases, rules))
        rules = replace(rules, phrases=tuple(phrases))
    if options.stopwords:
        rules = with_stopwords(rules, options.stopwords, options.encoding)
    return rules
