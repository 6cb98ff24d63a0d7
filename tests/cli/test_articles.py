"""Tables in Markdown and LaTeX."""

import string

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import w2v_cli
from w2v_cli.cli.articles import latex_lines, markdown_lines

CELLS = st.text(string.punctuation + "aw1 é", min_size=1).filter(lambda text: text == text.strip())


@given(st.lists(CELLS, min_size=2, max_size=2))
def test_a_markdown_parser_reads_the_text_back(cells):
    page = "\n".join(markdown_lines(cells, [cells], [True, True]))
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(page)
    parts = [token.children for token in tokens if token.type == "inline"]
    assert {part.type for cell in parts for part in cell} == {"text"}
    assert ["".join(part.content for part in cell) for cell in parts] == cells * 2


def test_latex_has_no_live_character():
    rows = [[r"\input{x}", "50% & $1_2"], ["[a]--*", "<b>|#~^"]]
    assert list(latex_lines(["a", "b"], rows, [True, True]))[4:6] == [
        r"\textbackslash{}input\{x\} & 50\% \& \$1\_2 \\",
        r"{[}a]-{}-{*} & \textless{}b\textgreater{}\textbar{}\#\textasciitilde{}"
        r"\textasciicircum{} \\",
    ]


def test_the_command_prints_both(w2v):
    w2v_cli.from_arrays(["a|b", "c_d"], [[1, 0], [-3, 4]]).save("model.npz")
    assert w2v("similar", "a|b", "--format=markdown").out.splitlines() == [
        "| word | score | query |",
        "| --- | ---: | --- |",
        r"| c\_d | -0.6000 | a\|b |",
    ]
    assert w2v("similar", "a|b", "--format=latex").out.splitlines() == [
        r"\begin{tabular}{lrl}",
        r"\hline",
        r"word & score & query \\",
        r"\hline",
        r"c\_d & $-0.6000$ & a\textbar{}b \\",
        r"\hline",
        r"\end{tabular}",
    ]
