"""Finding users' files: in folders, in archives and by patterns."""

import glob
import os
import stat
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from w2v_cli.base.errors import DataError
from w2v_cli.base.frames import FramePath
from w2v_cli.base.messages import log, reason
from w2v_cli.reading.files.archives import Archives
from w2v_cli.reading.files.sources import ON_WINDOWS, STDIN, Source, document_name, is_hidden


def find_sources(paths: Sequence[Path], but: Path | None = None) -> list[Source]:
    """Every file under the paths: as given, and sorted by name within a folder or archive."""
    if isinstance(paths[0], FramePath):
        return [Source.of(paths[0])]
    sources: list[Source] = []
    archives, but = Archives(), None if isinstance(but, FramePath) else but
    paths = [match for path in paths for match in expand_pattern(path)]
    for path, folder in zip(paths, _shown_folders(paths), strict=True):
        try:
            for file in [path] if path == STDIN else _files_under(path, ()):
                name = folder / (file.name if file == path else file.relative_to(path))
                if not (but and file != STDIN and same_file(file, but)):
                    source = Source.of(file, document_name(name))
                    for each in archives.unpacked(source, Path() if [file] == paths else name):
                        if each is source or not (but and _is_copy(each, but)):
                            sources.append(each)
        except OSError as error:
            culprit = error.filename or path
            raise DataError(f"Cannot read {culprit}: {reason(error)}. Check the path.") from error
    if not sources:
        raise DataError(f"There are no files in {', '.join(map(str, paths))}.")
    return sources


def _shown_folders(paths: Sequence[Path]) -> list[Path]:
    """What the names of each path's files start with. Names are saved and passed on, so they hold
    no folder above the corpus: only as many as tell the paths apart.
    """
    folders = [path if os.path.isdir(path) else path.parent for path in paths]  # noqa: PTH112
    if folders == [*paths] and len(paths) == 1:
        return [Path()]
    if all(len(each.parts) < 2 and not each.anchor and each.name != ".." for each in folders):
        return folders  # as in plays/*.txt
    parts = {each: Path(os.path.abspath(each)).parts for each in set(folders)}  # noqa: PTH100 (follows no link)
    shared = len(os.path.commonprefix([*parts.values()]))  # noqa: RUF071 (these are tuples)
    own = {each[shared:] for each in parts.values()}
    depth = next(n for n in count(1) if len({each[-n:] for each in own}) == len(own))
    return [Path(*parts[each][shared:][-depth:]) for each in folders]


def expand_pattern(path: Path) -> list[Path]:
    """The files that a pattern such as `*.txt` matches, on Windows, whose shells leave that to us.

    Elsewhere, and for a path that exists as typed or matches nothing, it is the path itself.
    """
    if not ON_WINDOWS or os.path.lexists(path):
        return [path]
    matches = map(Path, glob.glob(str(path)))  # noqa: PTH207 (Path.glob refuses absolute patterns)
    return sorted(matches, key=lambda match: match.parts) or [path]


def same_file(one: Path, other: Path) -> bool:
    """Some network and cloud drives give every file the inode 0. There the paths must decide."""
    first, second = one.stat(), other.stat()
    if first.st_ino and second.st_ino:
        return os.path.samestat(first, second)
    return one.resolve() == other.resolve()


def is_our_output(path: Path) -> bool:
    """Models and checkpoints in a corpus folder are skipped, so a run can write its model there."""
    return path.suffix.lower() in (".npz", ".checkpoint")


def _is_copy(member: Source, file: Path) -> bool:
    """An archive often holds the sheet that was unpacked to be given as `--metadata`."""
    same_name = Path(member.path).name == file.name
    return same_name and member.read_bytes() == Source.of(file).read_bytes()


def _files_under(path: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    """`above` holds the folders that led here, so that a link back to one is not followed."""
    status = path.stat()  # a missing file is reported before any work
    if not stat.S_ISDIR(status.st_mode):
        if above and not stat.S_ISREG(status.st_mode):
            log.warning(f"Skipped {path}, which is a pipe, a socket or a device.")
        else:
            yield path
    elif any(same_file(path, folder) for folder in above):
        log.warning(f"Skipped {path}, which links to a folder that holds it.")
    else:
        children = sorted(path.iterdir(), key=lambda child: child.name)
        if any(each.name.endswith(("_SUCCESS", ".parquet")) for each in children):
            children = [each for each in children if each.name[0] != "_"]  # Spark's bookkeeping
        for child in children:
            if is_our_output(child) and child.is_file():
                log.info(f"Skipped {child}, which is a model or a checkpoint.")
            elif not is_hidden(child.name):
                yield from _files_under(child, (*above, path))
