"""Stop words, from the user's file or from a language's list."""

from pathlib import Path

from w2v_cli.errors import OptionError
from w2v_cli.text.sources import Source
from w2v_cli.text.tokens import TextRules


def load_stopwords(name: str, rules: TextRules, encoding: str) -> tuple[str, ...]:
    """The list's words as `rules` would split them, sorted."""
    if Path(name).exists():
        with Source.of(Path(name)).open_text(encoding) as stream:
            text = stream.read()
    else:
        import stop_words

        try:
            text = "\n".join(stop_words.get_stop_words(name.lower()))
        except stop_words.StopWordError:
            raise OptionError(f"--stopwords {name!r} is neither a file nor a language.") from None
    return tuple(sorted(set(rules.split(text))))
