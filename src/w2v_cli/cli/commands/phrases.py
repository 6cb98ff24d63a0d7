from pathlib import Path

from w2v_cli.api.phrases import find_phrases
from w2v_cli.cli import console
from w2v_cli.cli.output import emit
from w2v_cli.cli.shared import CorpusPaths, Output, OutputFormat, Top
from w2v_cli.counting.collocations import PhraseOptions
from w2v_cli.text.options import TextOptions
from w2v_cli.text.phrase_file import Phrase


def run(
    options: PhraseOptions,
    text: TextOptions,
    corpus: CorpusPaths,
    output: Output = Path("phrases.tsv"),
    top: Top = 10,
    format: OutputFormat = None,
) -> None:
    """Find phrases such as "new york", for --phrases to join.

    Writes them all to a file that you can edit, and prints the best. A phrase must occur
    --min-count times, and cannot hold one of the --stopwords. A second pass finds longer ones.

    Examples:
      w2v phrases corpus.txt
      w2v phrases corpus.txt --phrases phrases.tsv -o longer.tsv
      w2v train corpus.txt --phrases longer.tsv
    """
    with console.show_progress() as progress:
        rows = find_phrases(corpus, text, options, output, progress)
    emit(Phrase._fields, rows[:top], format)
