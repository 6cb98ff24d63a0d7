"""The commands `tfidf`, `ppmi` and `phrases`."""

from w2v_cli.base.options import DefaultOutput
from w2v_cli.cli.arguments import CorpusPaths, Output, OutputFormat
from w2v_cli.cli.output import Format, emit
from w2v_cli.counting.phrases import phrases
from w2v_cli.counting.vectors import ppmi, tfidf
from w2v_cli.jobs.options import Top
from w2v_cli.jobs.registry import command
from w2v_cli.vectors import WordVectors

_LISTED: dict[str, object] = {"matrix": False}
"""Any keyword that shapes a listing asks for one."""


@command(
    "tfidf", calls=tfidf, common="output top scheme words stopwords column metadata group-by plot"
)
def run_tfidf(
    corpus: CorpusPaths = (),
    output: Output = DefaultOutput("tfidf.npz"),
    format: OutputFormat = None,
    **flags: object,
) -> None:
    """Find documents' keywords, and index them for `search`.

    Words are weighed by tf-idf or another --scheme. The model serves `search`, and also
    `similar`, `analogy` and `pca`.

    With log-odds, a weight is the log of a word's odds here over its odds elsewhere, divided by its
    standard error. Only --matrix shows the negative ones. What is printed is always the matrix
    before any --svd.

    Examples:
      w2v tfidf plays/ --scheme log-odds -n 5      # each play's keywords
      w2v tfidf plays/ -c search --keep text       # an index to search
      w2v tfidf today.csv --init tfidf.npz         # add to it
      w2v tfidf plays/ --idf --words romeo,fool    # how rare a word is
      w2v tfidf plays/ --show counts --words wit   # a term-document matrix
    """
    _emit_listing(tfidf(corpus or None, output=output, **_LISTED | flags), format)


@command("ppmi", calls=ppmi, common="output top window svd words matrix min-count format")
def run_ppmi(
    corpus: CorpusPaths = (),
    output: Output = DefaultOutput("ppmi.npz"),
    format: OutputFormat = None,
    **flags: object,
) -> None:
    """Find collocations, and make vectors by counting them.

    Pairs are weighed by positive pointwise mutual information. The model serves `similar`,
    `analogy` and `pca`.

    PPMI(w, c) = max(0, log2(P(w, c) / (P(w) P(c))) − log2 shift), where P(c) follows the counts to
    the power --alpha. All words in the window count equally. With --shift 5, this is the matrix
    that skip-gram with 5 negatives approximates. The model keeps the rare pairs that the listing
    leaves out.

    Examples:
      w2v ppmi corpus.txt --words sugar          # its collocations
      w2v ppmi corpus.txt --svd 300              # vectors, with no training
      w2v ppmi --counts table.csv --show joint   # a textbook's table
    """
    _emit_listing(ppmi(corpus or None, output=output, **_LISTED | flags), format)


@command("phrases", calls=phrases, common="output top threshold min-count stopwords phrases")
def run_phrases(
    corpus: CorpusPaths,
    output: Output = DefaultOutput("phrases.tsv"),
    top: Top = 10,
    format: OutputFormat = None,
    **flags: object,
) -> None:
    """Find phrases such as "new york", to read as one word.

    Writes them all to a file that you can edit, and prints the best. A phrase must occur
    --min-count times, and cannot hold one of the --stopwords. A second pass finds longer ones.

    The score is ln(p(a b) / (p(a) p(b))) / −ln p(a b). Only the file's first column is used for
    joining, which goes from left to right and takes the longest phrase at each place.

    Examples:
      w2v phrases corpus.txt
      w2v phrases corpus.txt --phrases phrases.tsv -o longer.tsv
      w2v train corpus.txt --phrases longer.tsv
    """
    emit(phrases(corpus, output=output, top=top, **flags), format)


def _emit_listing(model: WordVectors, format: Format | None) -> None:
    assert model._listing  # which, unlike `listing()`, holds no list of the rows
    emit(model._listing(), format)
