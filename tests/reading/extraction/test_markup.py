"""HTML, TEI, feeds and XML of no known kind."""

import pytest

from w2v_cli.base.errors import DataError


@pytest.mark.parametrize(
    ("html", "words"),
    [
        (
            "the war<sup>1</sup>ended, in peace<sup><a href='#a'>a</a></sup>",
            "the war 1 ended in peace a",
        ),
        ("war<a href='#n'>1</a> peace<span class='up'>2</span>", "war 1 peace 2"),
        ("19<sup>th</sup> M<sup>me</sup> y<sup>e</sup> H<sub>2</sub>O", "19th mme ye h2o"),
        ("before<svg><title>icon</title></svg>after<img>all", "before after all"),
        (
            "<a>Home</a><a><b>About</b></a> <a>apple</a>s pa<a id='p2'></a>ge",
            "home about apples page",
        ),
        ('war<span epub:type="pagebreak">12</span>peace', "war 12 peace"),
        ('war<a role="doc-noteref" href="#n">a</a>', "war a"),
        ('<span style="display: block">war</span><span>peace</span>', "war peace"),
        ("<del>old</del><ins>new</ins> <span>D</span><span>rop</span>", "old new drop"),
        ("<ruby><rb>学</rb><rt>がっ</rt><rb>校</rb><rp>(</rp><rt>こう</rt></ruby>", "学校"),
        ("<ruby><rb>学<rt>がっ<rb>校<rt>こう</ruby>へ", "学校へ"),
    ],
)
def test_which_tags_part_words(read, html, words):
    assert read(files={"a.html": html}, tokenizer="words").contexts == [words]


@pytest.mark.parametrize("markup", ["auto", "html"])
@pytest.mark.parametrize(
    ("body", "contexts"),
    [
        ('Wasser-\n <lb break="no"/>\n mühle am<lb/>Bach', ["wassermühle am bach"]),
        ('Nach<fw>bar</fw><pb break="no"/><fw>12</fw><lb/>bar<cb/>kam', ["nachbar kam"]),
        ("Wasser-<lb/>\nmühle", ["wassermühle"]),
        ("<choice><sic>flower</sic><corr>flour</corr></choice> mill", ["flour mill"]),
        ("to<choice>\n<reg>w</reg>\n<orig>vv</orig>\n</choice>n", ["town"]),
        ("<choice><abbr>Dr</abbr><expan>D<ex>octo</ex>r</expan></choice>", ["doctor"]),
        ("<choice><unclear>hill</unclear><unclear>mill</unclear></choice>", ["hill"]),
        ("<app><rdg>cold</rdg><lem>old</lem></app> <app><rdg>a</rdg><rdg>b</rdg></app>", ["old a"]),
        ("h<subst>\n<del>a</del>\n<add>i</add>\n</subst>ll<gap><desc>torn</desc></gap>", ["hill"]),
        ("the war<note><p>of 1812</p></note> ended", ["the war ended", "of 1812"]),
        ("<placeName>Berlin</placeName>er <name>Ann</name><name>Lee</name>", ["berliner ann lee"]),
        ('war<hi rend="sup">1</hi> <code>x</code><style>y</style>', ["war 1 x y"]),
    ],
)
def test_tei(read, caplog, body, contexts, markup):
    tei = f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>no</teiHeader><p>{body}</p></TEI>'
    assert read(files={"a.xml": tei}, markup=markup).contexts == contexts
    assert "generic" not in caplog.text


FEEDS = {
    "a.rss": """<rss xmlns:content="urn:c"><channel><title>Blog</title>
        <item><title>War & peace</title><link>page</link><pubDate>Mon</pubDate>
        <description>A long [&#8230;]</description>
        <content:encoded><![CDATA[<p>A long <a href="x">book</a></p>]]></content:encoded></item>
        <item><description>&lt;p&gt;Caf&amp;eacute;&lt;/p&gt;</description></item>
        </channel></rss>""",
    "feed": """<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>1</id>
        <title>War &lt;peace</title>
        <summary type="html">A long &lt;i&gt;book&lt;/i&gt;</summary><content type="xhtml">
        <x:div xmlns:x="http://www.w3.org/1999/xhtml"><x:b>C</x:b>afé</x:div>
        </content></entry></feed>""",
    "a.rdf": """<r:RDF xmlns:r="urn:r" xmlns="http://purl.org/rss/1.0/"><item>
        <title>War, peace</title>
        <description>A long book&lt;p&gt;Café</description></item></r:RDF>""",
}


@pytest.mark.parametrize("markup", ["auto", "html"])
@pytest.mark.parametrize("name", FEEDS)
def test_a_feed_gives_each_item_once(read, caplog, name, markup):
    reading = read(files={name: FEEDS[name]}, markup=markup)
    assert reading.contexts == ["war peace", "a long book", "café"]
    assert "WARNING" not in caplog.text


def test_unknown_xml_is_announced_once_and_no_name_is_special(read, caplog):
    films = "<feed><film><style>horror</style><script>in <b>s</b>pace</script></film></feed>"
    files = {"a.xml": films, "b.dat": f'<?xml version="1.0"?>{films}'}
    assert read(files=files).contexts == ["horror in s pace"] * 2
    assert caplog.text.count("generic XML") == 1


def test_html_within_unknown_xml(read):
    files = {"a.xml": "<a><x>&lt;b&gt;war&lt;/b&gt;</x><x><![CDATA[<i>peace</i>]]></x></a>"}
    assert read(files=files, markup="html").contexts == ["war peace"]


def test_a_text_may_be_longer_than_the_parser_allows_by_default(read):
    files = {"a.xml": f"<a><![CDATA[war{' ' * 11_000_000}peace]]></a>"}
    assert read(files=files).contexts == ["war peace"]


@pytest.mark.parametrize("root", ["a", "rss"])
def test_entities_neither_explode_nor_read_files(read, tmp_path, root):
    (secret := tmp_path / "secret.txt").write_text("secret")
    bomb = (
        "".join(f'<!ENTITY e{n} "{f"&e{n + 1};" * 10}">' for n in range(12)) + '<!ENTITY e12 "x">'
    )
    for entities in (bomb, f'<!ENTITY e0 SYSTEM "{secret.as_uri()}">'):
        xml = f"<!DOCTYPE {root} [{entities}]><{root}><item><title>&e0;</title></item></{root}>"
        with pytest.raises(DataError, match=r"a\.xml"):
            read(files={"a.xml": xml})


def test_an_extension_does_not_displace_the_text_of_an_item(read):
    feed = """<rss xmlns:media="http://search.yahoo.com/mrss/" xmlns:itunes="urn:i"><channel><item>
        <itunes:title>Short</itunes:title><title>Whole title</title>
        <media:content url="a.jpg"><media:credit>Agency</media:credit></media:content>
        <media:description>Caption</media:description><description>The story</description>
        </item><item><media:description>A film</media:description></item></channel></rss>"""
    assert read(files={"a.rss": feed}).contexts == ["whole title", "the story", "a film"]
