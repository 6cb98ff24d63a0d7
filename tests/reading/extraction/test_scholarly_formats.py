"""ALTO, PAGE and CoNLL-U."""

import pytest

from w2v_cli.base.errors import DataError

WORD = '<String CONTENT="{}"/>'.format
PART = '<String CONTENT="{}" SUBS_TYPE="HypPart{}" SUBS_CONTENT="{}"/>'.format
HYP, LINE = '<HYP CONTENT="-"/>', "</TextLine><TextLine>"
BLOCK = "</TextLine></TextBlock><TextBlock><TextLine>"


@pytest.mark.parametrize(
    ("lines", "contexts"),
    [
        ([WORD("a"), WORD("b"), LINE, WORD("c"), BLOCK, WORD("d")], ["a b c", "d"]),
        ([PART("Zuk", 1, "Zucker"), HYP, LINE, PART("ker", 2, "Zucker"), WORD("a")], ["zucker a"]),
        ([WORD("a"), WORD("bri"), HYP, BLOCK, WORD("dge"), WORD("b")], ["a bridge b"]),
        ([PART("bri-", 1, ""), LINE, PART("dge", 2, "")], ["bridge"]),
        ([WORD("bri-"), LINE, WORD("dge")], ["bridge"]),
        ([PART("dge", 2, "bridge"), WORD("a")], ["a"]),  # the page before has the whole word
    ],
)
def test_alto(read, lines, contexts):
    alto = (
        '<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Description>pixel</Description>'
        f"<TextBlock><TextLine>{''.join(lines)}</TextLine></TextBlock></alto>"
    )
    assert read(files={"a.xml": alto}).contexts == contexts


def test_page_gives_one_level_in_the_reading_order(read):
    text = "<TextEquiv><Unicode>{}</Unicode></TextEquiv>".format
    page = f"""<PcGts xmlns="urn:page"><Metadata>no</Metadata><Page><ReadingOrder><OrderedGroup>
        <RegionRefIndexed index="10" regionRef="table"/><OrderedGroupIndexed index="2">
        <RegionRefIndexed index="1" regionRef="words"/>
        <RegionRefIndexed index="0" regionRef="lines"/>
        </OrderedGroupIndexed></OrderedGroup></ReadingOrder>
        <TextRegion id="unlisted"><TextRegion>{text("last")}</TextRegion>{text("last")}</TextRegion>
        <TableRegion id="table"><TableCell><TextLine>{text("cell")}</TextLine></TableCell>
        </TableRegion>
        <TextRegion id="words"><TextLine><Word>{text("war")}</Word>
        <Word><Glyph>{text("s")}</Glyph><Glyph>{text("o")}</Glyph></Word></TextLine></TextRegion>
        <TextRegion id="lines"><TextLine><Word>{text("Dor")}</Word>{text("Der Win¬")}</TextLine>
        <TextLine><TextEquiv index="2"><Unicode>tor</Unicode></TextEquiv>
        <TextEquiv index="1"><Unicode>ter</Unicode></TextEquiv></TextLine>{text("old")}</TextRegion>
        </Page></PcGts>"""
    assert read(files={"a.xml": page}).contexts == ["der winter", "war so", "cell", "last"]


def row(id, form, misc="_"):
    return f"{id}\t{form}\tlemma\tNOUN\t_\t_\t0\troot\t_\t{misc}\n"


@pytest.mark.parametrize("name", ["a.conllu", "a.txt"])
def test_conllu_gives_the_sentences_as_they_were_written(read, name):
    first = [row("1-2", "du"), row(1, "de"), row(2, "le"), row("2.1", "gone"), row(3, "10 000")]
    second = [row(1, "can", "A=b|SpaceAfter=No"), row(2, "not"), row(3, "#go")]
    treebank = f"# text = no\n{''.join(first)}\n# sent_id = 2\n{''.join(second)}"
    reading = read(files={name: treebank}, tokenizer="whitespace")
    assert reading.contexts == ["du 10 000", "cannot #go"]


def test_other_columns_are_not_taken_for_conllu(read):
    with pytest.raises(DataError, match=r"a\.conll, line 2: this is not CoNLL-U"):
        read(files={"a.conll": row(1, "EU") + "rejects VBZ B-VP O\n"})


@pytest.mark.parametrize("words", ["我 喜欢 3 猫", "ฉัน ชอบ แมว"])
def test_conllu_keeps_the_words_of_a_script_without_spaces(read, words):
    rows = (row(at, word, "SpaceAfter=No") for at, word in enumerate(words.split(), 1))
    assert read(files={"a.conllu": "".join(rows)}).contexts == [words]
