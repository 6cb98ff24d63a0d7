"""`explore`: one page that works offline."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path, PurePath
from typing import Annotated, Unpack

from w2v_cli.analysis.atlas import choose_words, make_atlas
from w2v_cli.analysis.chosen_words import stopped_rows
from w2v_cli.analysis.word_lists import NamedModel
from w2v_cli.api.corpus import CorpusLike, inputs_of
from w2v_cli.api.job import check_outputs, job
from w2v_cli.api.keywords import ExploreKeywords
from w2v_cli.api.named import ModelsLike, opened, with_names
from w2v_cli.api.options import PathLike, Saving
from w2v_cli.corpus.token_lists import TokenLists
from w2v_cli.errors import DataError, OptionError
from w2v_cli.files.atomic import write_atomically
from w2v_cli.memory import size_of
from w2v_cli.model.embedded import EmbeddedDocuments
from w2v_cli.model.model import Model
from w2v_cli.model.texts import rules_of
from w2v_cli.options import Option, Options
from w2v_cli.plots.explorer.contents import page_contents
from w2v_cli.plots.explorer.page import page_bytes
from w2v_cli.progress import OnProgress, Progress, ignore_progress
from w2v_cli.retrieval.examples import Example, examples_of_words, openings
from w2v_cli.retrieval.quoting import stretches_in
from w2v_cli.text.options import TextOptions

log = logging.getLogger(__name__)
MAX_MODELS = 20


@dataclass(frozen=True, kw_only=True)
class ExploreOptions(Options):
    frequent: Annotated[
        int | None,
        Option(
            "Hold this many of the most frequent words. Auto: 10,000, or fewer of long vectors.",
            low=3,
            none="auto",
        ),
    ] = None
    title: Annotated[str | None, Option("The page's heading.")] = None


@job("explore", ExploreOptions, TextOptions, shell_keys="model in output")
def explore(
    models: ModelsLike,
    output: PathLike,
    *,
    corpus: CorpusLike | None = None,
    progress: OnProgress | None = None,
    **options: Unpack[ExploreKeywords],
) -> Path:
    """Write a page on which to wander through a model, or compare several. Returns its path.

    With a `corpus`, the page also holds a few passages of it for each word.
    """
    from threadpoolctl import threadpool_limits

    settings, text = ExploreOptions.pick(options), TextOptions.pick(options)
    path, progress = Saving.pick({}, output=output).output, progress or ignore_progress
    if path is None or path.suffix.lower() not in (".html", ".htm"):
        raise OptionError(f"The page {path} must end in .html.")
    given, inputs = with_names(models), () if corpus is None else inputs_of(corpus)
    if isinstance(inputs, TokenLists):
        raise OptionError("Token lists have no passages to quote. Give --in the corpus's files.")
    if len(given) > MAX_MODELS:
        raise OptionError(f"A page holds up to {MAX_MODELS} models, so give -m fewer times.")
    check_outputs([[model for _, model in given], inputs, text], table=path)
    named = opened(given, text.encoding)
    stopped = [stopped_rows(each.model, text.stopwords, text.encoding) for each in named]
    words = choose_words([each.model for each in named], settings.frequent, stopped)
    noun, examples = _noun(named[-1].model), None
    if inputs:
        progress(Progress("Choosing passages"))
        examples = _examples(named[-1].model, words, inputs, text)
    with threadpool_limits(1):  # threads may round a sum differently, and so change the bytes
        atlas = make_atlas(_with_short_names(named), words, progress)
    page = page_bytes(page_contents(atlas, settings.title or f"A map of {noun}s", noun, examples))
    with write_atomically(path) as file:
        file.write(page)
    log.info(f"Wrote {path}: {len(words):,} {noun}s, {size_of(len(page))}. Open it in a browser.")
    if examples:
        log.warning(f"{path} holds parts of the corpus. Whoever gets the page can read them.")
    return path


def _noun(model: Model) -> str:
    if isinstance(model, EmbeddedDocuments):
        return "document"
    return "item" if model.rules.tokenizer == "items" else "word"


def _examples(
    model: Model, words: list[str], paths: Sequence[Path], text: TextOptions
) -> list[list[Example]]:
    rules = rules_of(model, text)
    stretches = stretches_in(paths, replace(text, tokenizer=rules.tokenizer))
    if isinstance(model, EmbeddedDocuments):
        examples = openings(words, stretches)
    else:
        examples = examples_of_words(words, stretches, rules)
    if not any(examples):
        raise DataError(
            f"--in has none of the page's {_noun(model)}s. Give the model's own corpus, with the "
            "same options for reading it."
        )
    if _noun(model) == "item" and not any(each.left or each.right for each in chain(*examples)):
        raise DataError(
            "Each item of --in stands alone, so there are no passages. Add --group-by, with the "
            "column of sessions or users."
        )
    return examples


def _with_short_names(models: list[NamedModel]) -> list[NamedModel]:
    """The page is sent on, so it shows no more of a model's path than tells it from the others."""
    paths = [PurePath(each.name) for each in models]
    for names in ([path.stem for path in paths], [path.parent.name for path in paths]):
        if all(names) and len(set(names)) == len(names):
            return [NamedModel(name, each.model) for name, each in zip(names, models, strict=True)]
    return [NamedModel(f"{n}: {paths[n - 1].stem}", each.model) for n, each in enumerate(models, 1)]
