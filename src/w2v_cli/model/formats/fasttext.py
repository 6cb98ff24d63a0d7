"""fastText's native `.bin` models.

The file holds a header, the dictionary, the input matrix and the output matrix. The input matrix
has a row for each word, and then a *bucket* for each hash of an n-gram. A word's vector is the
mean of its own row and its n-grams' buckets.
"""

import mmap
import shutil
import struct
import tempfile
from dataclasses import replace
from typing import IO, NamedTuple

import numpy as np

from w2v_cli.base.arrays import Floats, Matrix
from w2v_cli.base.errors import DataError
from w2v_cli.base.memory import require_memory
from w2v_cli.base.messages import log
from w2v_cli.base.threads import ordered_map, usable_cores
from w2v_cli.model.formats.foreign import KEEP_BAD_BYTES, MAX_DIM, imported_model
from w2v_cli.model.model import Model
from w2v_cli.model.ngrams import LONGEST_IN_A_FILE, Lengths
from w2v_cli.model.subwords import HashedSubwords, bucket_ngrams
from w2v_cli.reading.files.sources import Source, codec_for

MAGIC = b"\xba\x16\x4f\x2f"
_HEADER = struct.Struct("<4x2i24x4i12x3i8xq")
_COUNT_AND_KIND = struct.Struct("<xqb")
"""After each word: the NUL that ends it, its count, and whether it is a label."""
_MATRIX_HEADER = struct.Struct("<?2q")
_SUPERVISED, _NEWEST_VERSION = 3, 12
_END_OF_LINE = b"</s>"
_LONGEST_WORD = 1 << 16
_WORDS_AT_ONCE, _FLOATS_AT_ONCE = 20_000, 1 << 26


class _Header(NamedTuple):
    version: int
    dim: int
    model: int
    buckets: int
    shortest: int
    longest: int
    entries: int
    words: int
    labels: int
    pruned: int


def load_fasttext(
    source: Source, head: bytes, stream: IO[bytes], encoding: str, limit: int | None
) -> Model:
    """`head` is still in the `stream`. Anything but a plain file is first unpacked to disk."""
    header = _header_of(head, source.path)
    if source.file and not source.is_compressed:
        return _load(stream, header, source, encoding, limit)
    with tempfile.TemporaryFile() as unpacked:
        shutil.copyfileobj(stream, unpacked)
        unpacked.flush()
        return _load(unpacked, header, source, encoding, limit)


def _header_of(head: bytes, path: str) -> _Header:
    if len(head) < _HEADER.size:
        raise _damaged(path, "its header is cut short")
    header = _Header._make(_HEADER.unpack_from(head))
    if header.version > _NEWEST_VERSION:
        raise DataError(f"{path} is a fastText model of the unknown version {header.version}.")
    if header.model == _SUPERVISED:
        raise DataError(
            f"{path} is a supervised fastText model, perhaps quantised, which labels texts. "
            "Only its skipgram and cbow models are opened."
        )
    is_sound = 1 <= header.dim <= MAX_DIM and header.buckets >= 0
    has_sound_lengths = all(0 <= n <= _LONGEST_WORD for n in (header.shortest, header.longest))
    if not (is_sound and has_sound_lengths and 0 < header.words <= header.entries):
        raise _damaged(path, "its header has impossible sizes")
    if (longest := max(header.shortest, header.longest)) > LONGEST_IN_A_FILE:
        raise DataError(
            f"{path} has n-grams of up to {longest:,} characters, which is over the limit "
            f"of {LONGEST_IN_A_FILE}. Open the .vec file that fastText wrote beside it."
        )
    return header


def _load(
    file: IO[bytes], header: _Header, source: Source, encoding: str, limit: int | None
) -> Model:
    content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    words, counts, start = _dictionary(content, header, source.path)
    words, counts, dim = words[:limit], counts[:limit], header.dim
    require_memory(4 * len(words) * dim, f"Opening {source.path}", "Try `w2v convert --limit N`.")

    # The matrix is read and not taken from the map, where every page would stay in memory.
    def read(first_row: int, rows: int) -> Floats:
        file.seek(start + 4 * first_row * dim)
        matrix = np.empty((rows, dim), np.float32)
        file.readinto(matrix.data)  # type: ignore[attr-defined]
        return matrix

    vectors, subwords = read(0, len(words)), None
    if header.buckets and header.longest >= max(1, header.shortest):
        lengths, step = Lengths(header.shortest, header.longest), _FLOATS_AT_ONCE // dim
        batches = [slice(at, at + _WORDS_AT_ONCE) for at in range(0, len(words), _WORDS_AT_ONCE)]
        spellings = [_spelling(words[batch], lengths, header.buckets) for batch in batches]
        for first in range(0, header.buckets, step):
            buckets = read(header.words + first, min(step, header.buckets - first))
            _add_buckets(vectors, batches, spellings, buckets, first)
            del buckets  # or two stretches would be in memory at once
        for batch, spelling in zip(batches, spellings, strict=True):
            vectors[batch] /= 1 + spelling.sum(axis=1)[:, None]
        mapped = np.frombuffer(content, "<f4", header.buckets * dim, start + 4 * header.words * dim)
        subwords = HashedSubwords(lengths, mapped.reshape(-1, dim))

    if b"" in words:  # -pretrainedVectors may leave one, which no query or text file could name
        log.info(f"Left out the empty word in {source.path}.")
        kept = [row for row, word in enumerate(words) if word]
        words, counts, vectors = [words[r] for r in kept], [counts[r] for r in kept], vectors[kept]
    codec = codec_for(encoding).removesuffix("-sig")
    names = [word.decode(codec, KEEP_BAD_BYTES) for word in words]
    return replace(imported_model(names, vectors, source, encoding, counts), subwords=subwords)


def _dictionary(
    content: mmap.mmap, header: _Header, path: str
) -> tuple[list[bytes], list[int], int]:
    """The words, their counts, and where the input matrix starts. It must fit in the file."""
    at, words, counts = _HEADER.size, [], []
    try:
        for _ in range(header.entries):
            if (end := content.find(b"\0", at, at + _LONGEST_WORD)) < 0:
                raise _damaged(path, "its dictionary is broken")
            words.append(content[at:end])
            counts.append(_COUNT_AND_KIND.unpack_from(content, end)[0])
            at = end + _COUNT_AND_KIND.size
        is_quantised, *shape = _MATRIX_HEADER.unpack_from(content, at + 8 * max(0, header.pruned))
    except (struct.error, OverflowError) as error:
        raise _damaged(path, "it ends before its vectors") from error
    if is_quantised:
        raise DataError(f"{path} is a quantised fastText model. Use the .bin that it came from.")
    rows, start = header.words + header.buckets, at + _MATRIX_HEADER.size
    if shape != [rows, header.dim] or header.pruned > 0:
        raise _damaged(path, "its header does not fit its vectors")
    if start + 4 * rows * header.dim > len(content):
        raise _damaged(path, "it ends within its vectors")
    return words[: header.words], counts[: header.words], start


def _spelling(words: list[bytes], lengths: Lengths, buckets: int) -> Matrix:
    """words × buckets: how many of the word's n-grams fall into the bucket."""
    from scipy.sparse import csr_array

    owners, columns = bucket_ngrams(words, lengths, buckets)
    counts = np.array([word != _END_OF_LINE for word in words], np.uint16)[owners]
    return csr_array((counts, (owners, columns)), (len(words), buckets))


def _add_buckets(
    vectors: Floats, batches: list[slice], spellings: list[Matrix], buckets: Floats, first: int
) -> None:
    """Add to each word those of its buckets that lie in the stretch which starts at `first`."""

    def add(number: int) -> None:
        vectors[batches[number]] += spellings[number][:, first : first + len(buckets)] @ buckets

    list(ordered_map(add, range(len(batches)), usable_cores()))


def _damaged(path: str, cause: str) -> DataError:
    return DataError(f"{path} is a damaged fastText model: {cause}. Copy or download it again.")
