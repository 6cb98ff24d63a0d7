"""Sort a folder's files into periods, by the first year in each file's path.

    python split_periods.py FOLDER OUT 1900-1949 1950-1999

OUT gets a folder of links for each period. For a control that differs in its text but not in its
time, the files of the oldest and newest periods are also dealt in turn to mixed-a and mixed-b.
"""

import re
import sys
from itertools import pairwise
from pathlib import Path


def parse_periods(names: list[str]) -> dict[str, range]:
    periods = {}
    for name in names:
        if not (years := re.fullmatch(r"(\d{4})-(\d{4})", name)):
            sys.exit(f"Error: a period looks like 1900-1949, not {name!r}.")
        periods[name] = range(int(years[1]), int(years[2]) + 1)
    if len(periods) < 2 or any(old.stop > new.start for old, new in pairwise(periods.values())):
        sys.exit("Error: give two or more periods, oldest first, that do not overlap.")
    return periods


def years_of_files(folder: Path) -> dict[Path, int]:
    if not folder.is_dir():
        sys.exit(f"Error: there is no folder {folder}. Name yours with TEXTS=FOLDER.")
    years = {}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if path.is_file() and "/." not in f"/{name}":
            if year := re.search(r"(?<!\d)(1\d{3}|20\d\d)(?=(\d{4})?(?!\d))", name):
                years[path] = int(year[1])
            else:
                print(f"Warning: left out {name}, which has no year in its name.", file=sys.stderr)
    return years


def link_files(files: list[Path], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for earlier in filter(Path.is_symlink, list(folder.iterdir())):
        earlier.unlink()
    for number, path in enumerate(files):
        (folder / f"{number:06}-{path.name}").symlink_to(path.resolve())


def main(folder: str, out: str, *names: str) -> None:
    periods, years = parse_periods(list(names)), years_of_files(Path(folder))
    in_order = sorted(years, key=years.__getitem__)
    parts = {name: [p for p in in_order if years[p] in period] for name, period in periods.items()}
    ends = parts[names[0]] + parts[names[-1]]
    for name, files in (parts | {"mixed-a": ends[::2], "mixed-b": ends[1::2]}).items():
        if not files:
            sys.exit(f"Error: no file in {folder} is from {name}. Choose others with PERIODS=.")
        link_files(files, Path(out) / name)
        print(f"{name}: {len(files):,} of {len(years):,} files", file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
