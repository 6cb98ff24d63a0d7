"""A folder that model2vec opens. It takes a plain mean, so the rows hold `embed`'s weights."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np

from w2v_cli.base.arrays import Floats
from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.messages import flag, log, reason
from w2v_cli.embedding.means import usual_table
from w2v_cli.embedding.texts import rules_of
from w2v_cli.model.model import Model
from w2v_cli.reading.files.atomic import write_together
from w2v_cli.reading.files.outputs import FileKind, start_of
from w2v_cli.reading.text.boundaries import ADDRESS, ITEM, UNSPACED, word_pattern
from w2v_cli.reading.text.letters import LIGATURES
from w2v_cli.reading.text.options import TextOptions
from w2v_cli.reading.text.tokens import TextRules

FILES = ("model.safetensors", "tokenizer.json", "config.json")
_UNKNOWN = "\0[UNK]"
"""No text has this token, and no model this word."""
MODEL2VEC = FileKind(
    "part of a model2vec model",
    lambda path: re.search(rb'"model_type": *"model2vec"', start_of(path.with_name("config.json"))),
)


def save_model2vec(model: Model, folder: Path) -> None:
    rules = rules_of(model, TextOptions())
    _check_rules(model, rules)
    words, table = model.words, usual_table(model)
    rows = {word: row for row, word in enumerate(words) if model.has_vector(row)}
    lowers = not rules.keep_case or (model.foreign and all(w == w.lower() for w in words))
    if model.foreign and not lowers:  # we would find `The` and `THE` as `the`
        for word in [word for word in rows if word.islower()]:
            rows |= {
                form: rows[word] for form in (word.capitalize(), word.upper()) if form not in rows
            }
    if model.subwords:
        log.warning(f"{folder} gets only the known words, since model2vec cannot guess others.")
    contents = (
        _safetensors(np.vstack([np.zeros_like(table[:1]), table[list(rows.values())]])),
        [json.dumps(_tokenizer([_UNKNOWN, *rows], rules, lowers)).encode()],
        [json.dumps({"model_type": "model2vec", "normalize": False, "max_length": None}).encode()],
    )
    model.verify()
    is_new = not folder.exists()
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise OptionError(f"Cannot make the folder {folder}: {reason(error)}.") from error
    try:
        with write_together(*(folder / name for name in FILES)) as files:
            for file, parts in zip(files, contents, strict=True):
                file.writelines(parts)
    finally:
        if is_new and not any(folder.iterdir()):
            folder.rmdir()


def _check_rules(model: Model, rules: TextRules) -> None:
    if model.holds_documents:
        raise DataError("model2vec embeds texts by their words, and this model holds documents.")
    beyond = {
        flag.tokenizer("icu"): rules.tokenizer == "icu",
        flag.phrases: rules.phrases,
        flag.lemmas: rules.lemmas,
        flag.stem: rules.stem,
        flag.strip_accents: rules.strip_accents,
        flag.language: rules.dotless_i,
    }
    if used := [name for name, is_used in beyond.items() if is_used]:
        raise DataError(
            f"model2vec cannot read text as this model does, with {' and '.join(used)}. Train one "
            "without that."
        )


def _tokenizer(words: list[str], rules: TextRules, lowers: bool) -> dict[str, Any]:
    """In the format of Hugging Face's tokenizers. It does what `TextRules.split` does."""

    def replacing(pattern: str, content: str) -> dict[str, Any]:
        return {"type": "Replace", "pattern": {"Regex": pattern}, "content": content}

    steps = [replacing("\ufeff", " "), replacing("\xad", "")]
    if rules.tokenizer_version > 1:
        steps += [replacing(chr(code), letters) for code, letters in LIGATURES.items()]
    if lowers:
        final_sigma = replacing(r"(?<=\p{L})Σ(?!\p{L})", "ς")
        steps += [{"type": "NFD"}, final_sigma, {"type": "Lowercase"}, replacing("i\u0307", "i")]
    steps.append({"type": "NFC"})
    if rules.keeps_signs:
        steps[2:2] = [replacing(ADDRESS.pattern, " "), replacing("\ufe0f", "")]
    if rules.folds_yo:
        steps.append(replacing("ё", "е"))
    pattern = {"items": ITEM, "whitespace": UNSPACED}.get(rules.tokenizer) or word_pattern(
        rules.keeps_signs
    )
    cutting = {"pattern": {"Regex": pattern.pattern}, "behavior": "Removed", "invert": True}
    vocabulary = {word: number for number, word in enumerate(words)}
    return {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "Sequence", "normalizers": steps},
        "pre_tokenizer": {"type": "Split", **cutting},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": _UNKNOWN},
    }


def _safetensors(matrix: Floats) -> list[Any]:
    """A header's length, the header, and the numbers."""
    entry = {"dtype": "F32", "shape": matrix.shape, "data_offsets": [0, matrix.nbytes]}
    header = json.dumps({"embeddings": entry}).encode()
    header += b" " * (-len(header) % 8)
    return [len(header).to_bytes(8, "little"), header, matrix.astype("<f4", copy=False).data]
