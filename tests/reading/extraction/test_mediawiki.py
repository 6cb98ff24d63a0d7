"""Dumps of MediaWiki sites, and their markup."""

import bz2
import re
import tracemalloc
from collections import Counter
from pathlib import Path

import pytest

from w2v_cli.base.errors import DataError
from w2v_cli.reading.extraction.extract import text_of
from w2v_cli.reading.extraction.mediawiki import prose
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.text.decisions import Decisions
from w2v_cli.reading.text.options import TextOptions


def page(title, *texts, fields="<ns>0</ns>"):
    revisions = (f"<revision><comment>typo</comment><text>{t}</text></revision>" for t in texts)
    return f"<page><title>{title}</title>{fields}{''.join(revisions)}</page>\n"


def dump(*pages):
    names = '<namespace key="1">Talk</namespace><namespace key="14">Kategorie</namespace>'
    site = f"<siteinfo><sitename>Wiki</sitename><namespaces>{names}</namespaces></siteinfo>"
    return f'<mediawiki xmlns="urn:export">{site}{"".join(pages)}</mediawiki>'.encode()


@pytest.mark.parametrize("name", ["a.xml.bz2", "dewiki-pages-articles1.xml-p1p41242.bz2"])
def test_the_last_revision_of_each_article(read, name):
    content = dump(
        page(
            "Quince",
            "old",
            "A [[fruit]].&lt;ref&gt;no&lt;/ref&gt;\n&amp;nbsp;\nSour[[Kategorie:No]]",
        ),
        page("Quinces", "#WEITERLEITUNG [[Quince]]", fields="<ns>0</ns><redirect/>"),
        page("Talk:Quince", "no", fields="<ns>1</ns>"),
        page("Talk:Old", "no", fields=""),
        page("Medlar", "Soft", fields=""),
    )
    two_streams = bz2.compress(content[:300]) + bz2.compress(content[300:])
    reading = read(files={name: two_streams}, documents="paragraphs")
    assert list(reading.documents.values()) == ["quince a fruit sour", "medlar soft"]


def test_a_dump_that_is_cut_short_is_refused(read):
    with pytest.raises(DataError, match="not well-formed"):
        read(files={"a.xml": dump(page("A", "b"))[:-5]})


@pytest.mark.parametrize(
    ("wikitext", "shown"),
    [
        ("a{{b|c={{d|{{{1}}}}}|e={f} }}g", "a g"),
        (
            "[[apple]]s, [[Malus|trees]] and [[Alien: Covenant]]",
            "apples, trees and Alien: Covenant",
        ),
        ("a[[File:b|thumb|c [[d]] [http://e.org f]]][[Bild:g.JPG|h]][[fr:i]]", "a"),
        ("a<ref name=b/> c<REF name='d/e'>{{f</ref> g<!-- h -->i <math>}}</math>", "a c gi"),
        ("== A ==\n* '''b'''c\n#: d __NOTOC__", "A bc d"),
        ("[https://a.org/b c d] [//e.org] http://f.org/g", "c d"),
        (
            '{| class="x"\n|+ a\n|-\n! scope=col | b !! c\n|-\n| align="left" {{y}} || d\n|}',
            "a b c d",
        ),
        ("<nowiki>[[a]]</nowiki> caf&eacute; b<br/>c <b>d</b>e 1 < 2", "[[a]] café b c de 1 < 2"),
        ("a {{ b <ref> c [[d]]", "a {{ b c d"),
    ],
)
def test_wiki_markup(wikitext, shown):
    assert " ".join(prose(wikitext, {"file"}).split()) == shown


def test_a_dump_is_streamed(tmp_path):
    (path := tmp_path / "a.xml").write_bytes(dump(*[page("A", "some words " * 1000)] * 1000))
    tracemalloc.start()
    length = sum(map(len, text_of(Source.of(path), TextOptions(), Decisions())))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < length / 3


def test_a_real_dump_gives_the_words_that_gensim_finds():
    from gensim.corpora.wikicorpus import extract_pages, filter_wiki
    from gensim.test.utils import datapath

    path = datapath("enwiki-table-markup.xml.bz2")
    with bz2.open(path) as file:
        theirs = " ".join(filter_wiki(text) for _, text, _ in extract_pages(file, ("0",)))
    ours = "".join(text_of(Source.of(Path(path)), TextOptions(), Decisions()))
    ours, theirs = (Counter(re.findall(r"[^\W\d]+", text)) for text in (ours, theirs))
    assert (ours & theirs).total() > 0.9 * max(ours.total(), theirs.total())
