"""From a command's options to the `TextRules` that they ask for."""

from collections.abc import Iterable
from dataclasses import replace

from w2v_cli.base.idle import idle, refuse, used
from w2v_cli.base.messages import flag
from w2v_cli.base.options import settings_of
from w2v_cli.reading.text.boundaries import icu_breaker
from w2v_cli.reading.text.languages import language_code, lemma_language, stemmer
from w2v_cli.reading.text.options import FOR_FILES, SELECTING, TextOptions
from w2v_cli.reading.text.phrase_file import read_phrases
from w2v_cli.reading.text.stopwords import with_stopwords
from w2v_cli.reading.text.tokens import TextRules


def rules_for(options: TextOptions) -> TextRules:
    """The rules that the options ask for, with the lists that they name read in."""
    # An unknown language or a missing library is reported before any reading.
    if options.stem:
        stemmer(options.stem)
    if options.tokenizer == "icu":
        icu_breaker()
    if options.of_items:
        refuse("strip_accents", when="for items, which stay as written")
        idle("keep_case", "language", when="for items, which stay as written")
    rules = TextRules(
        tokenizer="words" if options.tokenizer == "auto" else options.tokenizer,
        keep_case=options.keep_case or options.of_items,
        language=language_code(options.language, flag.language) if options.language else None,
        strip_accents=options.strip_accents,
        lemmas=lemma_language(options.lemmas) if options.lemmas else None,
        stem=options.stem,
    )
    if options.keep_case and not rules.folds_yo:
        idle("language", when="where the case is kept")
    if options.phrases:
        phrases = sorted(row.phrase for row in read_phrases(options.phrases, rules))
        rules = replace(rules, phrases=tuple(phrases))
    if options.stopwords:
        rules = with_stopwords(rules, options.stopwords, options.encoding)
    return rules


def check_agreement(rules: TextRules, options: TextOptions, when: str) -> None:
    """Where `rules` are fixed already, refuse the options that ask for others."""
    asked = {
        "tokenizer": rules.tokenizer if options.tokenizer == "auto" else options.tokenizer,
        "strip_accents": options.strip_accents,
        "lemmas": options.lemmas and lemma_language(options.lemmas),
        "stem": options.stem,
    }
    refuse(*(name for name in asked if asked[name] != getattr(rules, name)), when=when)
    used(*asked)


def without_text(when: str, but: Iterable[str] = ()) -> None:
    """Where no corpus is read, the options for reading one cannot be honoured."""
    names = [each.name for each in settings_of(TextOptions) if each.name not in ("encoding", *but)]
    refuse(*(name for name in names if name in SELECTING or name not in FOR_FILES), when=when)
    idle(*names, when=when)
