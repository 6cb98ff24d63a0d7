"""What the page shows beside its words: passages from the corpus, and names."""

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.messages import flag, log, some_of
from w2v_cli.base.progress import Progress, report_progress
from w2v_cli.embedding.texts import rules_of
from w2v_cli.explorer.citing import NO_PERIOD, Citing, PeriodFinder
from w2v_cli.explorer.examples import Example, Quotes, examples_of_words, openings
from w2v_cli.items.naming import read_names
from w2v_cli.matching.quoting import opening
from w2v_cli.model.model import Model
from w2v_cli.model.word_lists import NamedModel
from w2v_cli.reading.corpus.metadata import describing_columns
from w2v_cli.reading.corpus.reading import documents_in
from w2v_cli.reading.corpus.scripts import TokenizerChoice
from w2v_cli.reading.corpus.stretches import Stretch
from w2v_cli.reading.text.languages import lemma_language
from w2v_cli.reading.text.options import TextOptions
from w2v_cli.reading.text.stopwords import with_stopwords
from w2v_cli.reading.text.tokens import TextRules

_OPENING_AS_NAME = 60
_MOST_FORMS, _RARITY_OF_INFLECTIONS = 60_000, 10


def passages_of(
    named: Sequence[NamedModel],
    words: list[str],
    corpus: Sequence[Path],
    text: TextOptions,
    keep: Sequence[str],
) -> Quotes:
    report_progress(Progress("Choosing passages"))
    model, periods = named[-1].model, [each.name for each in named]
    choice = TokenizerChoice(text, partial(rules_of, model))
    columns = dict.fromkeys(keep, flag.keep)
    if text.metadata and named[1:]:
        columns |= dict.fromkeys(describing_columns(text.metadata, text.encoding), flag.metadata)
    stretches: Iterable[Stretch]
    if corpus:
        documents = documents_in(corpus, text, choice.rules, columns=columns)
        stretches = choice.after_start(documents.stretches())
    else:
        names = model.document_names
        stretches = model.columns.stretches(names, range(len(names)), [*dict.fromkeys(keep)])
    rules = choice.rules
    citing = Citing([rules, *(each.model.rules for each in named)], len(set(keep)))
    if model.holds_documents:
        quotes = Quotes(openings(words, stretches, citing), {})
    else:
        period_of, each = PeriodFinder(periods, corpus, bool(text.group_by)), max(1, 4 - len(named))
        quotes = examples_of_words(words, stretches, rules, citing, period_of, each)
    examples = quotes.examples
    if not any(examples):
        raise DataError(
            f"{flag.corpus} has none of the page's {model.noun}s. Give the model's own corpus, "
            "with the same options for reading it."
        )
    if (
        model.rules.of_items
        and not model.holds_documents
        and not any(each.left or each.right for each in chain(*examples))
    ):
        raise DataError(
            f"Each item of {flag.corpus} stands alone, so there are no passages. Add "
            f"{flag.group_by}, with the column of sessions or users."
        )
    if len(named) > 1 and not model.holds_documents:
        _report_periods(periods, {each.period: each.source for each in chain(*examples)})
    return quotes


def dictionary_forms(words: Sequence[str], rules: TextRules) -> dict[str, str]:
    """Without a corpus, how these stems or lemmas may be written; the likeliest first."""
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    try:
        language = rules.lemmas or lemma_language(rules.stem or "")
    except OptionError:  # some stemmers' languages have no dictionary
        return {}
    # Gaps among a public dictionary's words would give a private stop list away.
    rules = replace(rules, stopwords=(), stop_patterns=())

    def terms_of(forms: list[str]) -> dict[str, str]:
        terms = rules.reduce([*map(rules.before_lemmas.normalise, forms)])
        return dict(zip(forms, terms, strict=True))

    headword_of = DefaultDictionaryFactory().get_dictionary(language)
    # Lemmatising every form would be slow, so its headword stands in for it until it is chosen.
    terms = terms_of([*set(headword_of.values())] if rules.lemmas else [*headword_of])
    ranks = {word: rank for rank, word in enumerate(words, 1)}
    rarities = (
        (rank * (1 if form == headword else _RARITY_OF_INFLECTIONS), form)
        for form, headword in headword_of.items()
        if (rank := ranks.get(terms[headword if rules.lemmas else form]))
    )
    return terms_of([form for _, form in heapq.nsmallest(_MOST_FORMS, rarities)])


def _report_periods(periods: list[str], sources: dict[int, str]) -> None:
    for number in sorted(sources.keys() - {NO_PERIOD}):
        log.info(f"Passages of {periods[number]} come from texts such as {sources[number][:80]}.")
    if lacking := [name for number, name in enumerate(periods) if number not in sources]:
        log.warning(
            f"No text is known to be of {some_of(lacking)}. Give {flag.corpus} once for each "
            f"model, or use its name for a folder, a file or a value in {flag.metadata}."
        )


def names_of(
    models: Sequence[Model],
    words: list[str],
    table: Path | None,
    encoding: str,
    passages: list[list[Example]] | None,
) -> list[str] | None:
    """For each word its name, or an empty one. A document's is how it starts."""
    names = {id: name for model in models if model.names for id, name in model.names.of.items()}
    if table:
        listed = read_names(table, encoding)
        rows = ((model, model.find(id), name) for model in models for id, name in listed.items())
        if not (found := {model.words[row]: name for model, row, name in rows if row is not None}):
            raise DataError(f"{table} names none of the model's, such as {some_of(words[:3])}.")
        names |= found
    if models[-1].holds_documents and passages:
        starts = (opening(each[0].right, _OPENING_AS_NAME) if each else "" for each in passages)
        names = dict(zip(words, starts, strict=True)) | names
    elif models[-1].holds_documents and not names:
        log.info(f"To show how each document starts, name their corpus with {flag.corpus}.")
    return [names.get(word, "") for word in words] if names else None


def masked_names(models: Sequence[Model], names: list[str], text: TextOptions) -> list[str]:
    """Documents' names without the user's stop words. A number keeps them apart."""
    lists = (with_stopwords(each.rules, text.stopwords or (), text.encoding) for each in models)
    masked = map(Citing(lists, 0).masked, names)
    return [
        old if new == old else f"{new} {n}"
        for n, (old, new) in enumerate(zip(names, masked, strict=True), 1)
    ]
