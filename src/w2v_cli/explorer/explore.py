"""`explore`: one page that works offline."""

from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import Annotated, Any

import numpy as np

from w2v_cli.base.errors import OptionError
from w2v_cli.base.idle import refuse
from w2v_cli.base.memory import size_of
from w2v_cli.base.messages import flag, log
from w2v_cli.base.options import DefaultOutput, Option, Options, word_list
from w2v_cli.base.threads import single_threaded
from w2v_cli.change.periods import with_own_counts
from w2v_cli.explorer.atlas import make_atlas
from w2v_cli.explorer.choosing import choose_words, included_words
from w2v_cli.explorer.contents import (
    atlas_contents,
    changes_among,
    forms_of,
    knows_all,
    passage_contents,
    stems_told_apart,
    words_that_fit,
)
from w2v_cli.explorer.page import PAGE, PagePath, page_bytes
from w2v_cli.explorer.texts import dictionary_forms, masked_names, names_of, passages_of
from w2v_cli.jobs.chosen_words import stopped_rows
from w2v_cli.jobs.inputs import CorpusLike, ModelsLike, inputs_of, labelled, opened, quotable
from w2v_cli.jobs.job import check_outputs, job
from w2v_cli.jobs.options import Output
from w2v_cli.model.columns import TEXT
from w2v_cli.model.word_lists import NamedModel
from w2v_cli.reading.files.atomic import write_atomically
from w2v_cli.reading.files.outputs import previous_of
from w2v_cli.reading.text.choosing import without_text
from w2v_cli.reading.text.options import TextOptions, WholeTextForModel

MAX_MODELS = 20
_LARGE_PAGE = 10_000_000


class ExploreOptions(Options):
    frequent: Annotated[
        int | None,
        Option(
            "Hold this many of the most frequent words. Auto draws up to 10,000, and carries "
            "more to look up.",
            low=3,
            none="auto",
        ),
    ] = None
    include: Annotated[tuple[str, ...], word_list("Also hold these words, however rare.")] = ()
    names: Annotated[
        Path | None,
        Option("Show the items' names, from a table of ids and names.", metavar="TABLE"),
    ] = None
    keep: Annotated[
        tuple[str, ...], Option("Show this column beside passages. May repeat.", metavar="COL")
    ] = ()
    title: Annotated[str | None, Option("The page's heading.")] = None


@job
def explore(
    models: ModelsLike,
    output: Output,
    *,
    corpus: CorpusLike | None = None,
    settings: ExploreOptions,
    text: WholeTextForModel,
) -> Path:
    """Write a page on which to wander through a model, or compare several. Returns its path.

    With a `corpus`, the page also holds a few passages of it for each word.
    """
    if output is None or output.suffix.lower() not in (".html", ".htm"):
        raise OptionError(f"The page {output} must end in .html.")
    given, inputs = labelled(models), () if corpus is None else quotable(inputs_of(corpus))
    if len(given) > MAX_MODELS:
        raise OptionError(
            f"A page holds up to {MAX_MODELS} models, so give {flag.model} fewer times."
        )
    check_outputs([[model for _, model in given], inputs, text, settings], other=(output, PAGE))
    named = _with_short_names(opened(given, text.encoding))
    if not inputs:
        if not named[-1].model.columns.find(TEXT):
            refuse("keep", when=f"without {flag.corpus}")
        without_text(f"without {flag.corpus}", but=["stopwords"])
    contents = _contents(named, inputs, settings, text)
    page = page_bytes(contents)
    is_kept = isinstance(output, DefaultOutput) and output.exists() and output.read_bytes() != page
    with write_atomically(output, keep_as=previous_of(output) if is_kept else None) as file:
        file.write(page)
    held = f"{len(contents['words']):,} {contents['noun']}s"
    log.info(f"Wrote {output}: {held}, {size_of(len(page))}. Open it in a browser.")
    if len(page) > _LARGE_PAGE and not settings.frequent:
        log.warning(f"{output} is large for an e-mail. {flag.frequent} makes it hold fewer.")
    if contents["mergesForms"] and not inputs:
        log.info(
            f"To let visitors find every word as it is written, give {flag.corpus} the corpus."
        )
    if contents["passages"]:
        log.warning(f"{output} holds parts of the corpus. Whoever gets the page can read them.")
    return PagePath(output)


def _contents(
    named: list[NamedModel], corpus: Sequence[Path], settings: ExploreOptions, text: TextOptions
) -> dict[str, Any]:
    models = [each.model for each in named]
    stopped = [stopped_rows(model, text.stopwords, text.encoding) for model in models]
    included = included_words(models, settings.include, text.encoding)
    drawn, spare = choose_words(models, settings.frequent, stopped, included)
    has_text = corpus or models[-1].columns.find(TEXT)
    quotes = passages_of(named, drawn, corpus, text, settings.keep) if has_text else None
    passages, forms = quotes or (None, {})
    if not has_text and models[-1].rules.merges_forms and not models[-1].holds_documents:
        forms = dictionary_forms(drawn + spare, models[-1].rules)
    names = names_of(models, drawn + spare, settings.names, text.encoding, passages)
    quoted = passage_contents(passages)
    room = words_that_fit(models, [quoted, names, forms_of(drawn + spare, forms)])
    words = drawn + spare[: max(0, room - len(drawn))]
    periods, noun = list(map(with_own_counts, named)) if named[1:] else named, models[-1].noun
    with single_threaded():
        atlas = make_atlas(periods, words, len(drawn))
        changes = changes_among(periods, words) if named[1:] else None
    shown = stems_told_apart(words, forms) if models[-1].rules.stem else words
    return {
        "title": settings.title or f"A map of {noun}s",
        "noun": noun,
        "total": int(np.count_nonzero(models[-1].storage.inverse_norms)),
        **atlas_contents(atlas),
        "words": masked_names(models, words, text) if models[-1].holds_documents else shown,
        "knowsAll": knows_all(models, words),
        "names": names and names[: len(words)],
        "mergesForms": models[-1].rules.merges_forms,
        "forms": forms_of(words, forms),
        "changes": changes,
        **quoted,
    }


def _with_short_names(models: list[NamedModel]) -> list[NamedModel]:
    """The page is sent on, so it shows no more of a model's path than tells it from the others."""
    paths = [PurePath(each.name) for each in models]
    for names in ([path.stem for path in paths], [path.parent.name for path in paths]):
        if all(names) and len(set(names)) == len(names):
            return [NamedModel(name, each.model) for name, each in zip(names, models, strict=True)]
    return [NamedModel(f"{n}: {paths[n - 1].stem}", each.model) for n, each in enumerate(models, 1)]
