"""Opening a teacher: a sentence model on the Hub or in a folder, or a caller's function."""

import hashlib
import platform
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from w2v_cli.base.arrays import Floats
from w2v_cli.base.errors import DataError
from w2v_cli.base.extras import import_extra
from w2v_cli.base.messages import flag, log, reason
from w2v_cli.base.options import path_of
from w2v_cli.base.progress import Progress, report_progress
from w2v_cli.jobs.hub import hub_errors, status_of, without_telemetry
from w2v_cli.model.matrices import unit_rows
from w2v_cli.model.parts import Taught
from w2v_cli.training.options import TeacherFunction

_LONGEST = 192


@dataclass(frozen=True)
class Teacher:
    record: Taught
    encode: TeacherFunction
    threads: int = 1
    """How many calls may run at once."""
    longest: int = _LONGEST
    """The most words of a text that it is likely to read."""

    def ask(self, texts: list[str]) -> Floats:
        """A unit vector for each text, in float16. A text that it makes nothing of gets zeros."""
        given = self.encode(texts)
        try:
            answers = np.asarray(given, np.float32)
        except (TypeError, ValueError, RuntimeError) as error:
            raise DataError(f"The teacher must return a matrix: {reason(error)}") from error
        if answers.ndim != 2 or len(answers) != len(texts) or not answers.size:
            raise DataError(
                f"The teacher must return a row of numbers for each text. For {len(texts):,} "
                f"texts, its answer has the shape {answers.shape}."
            )
        if not (is_finite := np.isfinite(answers).all(axis=1)).all():
            raise DataError(f"The teacher's answer to {texts[is_finite.argmin()][:80]!r} has NaN.")
        units: Floats = unit_rows(answers).astype(np.float16)
        return units


@contextmanager
def open_teacher(given: str | TeacherFunction, threads: int) -> Iterator[Teacher]:
    if not isinstance(given, str):
        name = getattr(given, "__name__", type(given).__name__)
        # A sentence model that is loaded already can be called too, but not with texts.
        yield Teacher(Taught(name), getattr(given, "encode", given))
        return
    report_progress(Progress("Loading the teacher"))
    library = import_extra("sentence_transformers", "teacher", flag.teacher)
    if (folder := path_of(given)).is_dir():
        record = Taught(folder.resolve().name, _digest_of(folder))
        source, revision, is_cut_off = str(folder.resolve()), None, False
    elif given.startswith((".", "/", "~")) or folder.exists():
        raise DataError(f"The teacher {given} is not a folder.")
    else:
        with _quietly(), without_telemetry():
            record, cached = on_hub(given)
            is_cut_off = not _hub_answers(record.name, record.revision)
        # Given a name, Transformers asks the Hub for some files even with `local_files_only`.
        source, revision = (str(cached), None) if is_cut_off else record[:2]
    with _quietly(), without_telemetry():
        try:
            model = library.SentenceTransformer(
                source, revision=revision, trust_remote_code=False, local_files_only=not revision
            )
        except Exception as error:  # PyTorch, Transformers and the Hub each have their own kinds
            cause = reason(error).splitlines()[0]
            if "trust_remote_code" in str(error):
                cause = "It needs code of its own, which w2v never runs."
            elif is_cut_off:
                cause = f"The Hub cannot be reached, and the cached copy fails: {cause}"
            raise DataError(f"Cannot load the teacher {given}. {cause}") from error
    is_on_cpu, prompt = model.device.type == "cpu", _prompt(model, record.name)
    if _is_quick_at_bfloat16(model.device.type):
        model.bfloat16()
    if prompt:
        log.info(f"Each text for the teacher starts with {prompt!r}.")

    def encode(texts: list[str]) -> Any:
        size = 32 if is_on_cpu else 512
        return model.encode(texts, prompt=prompt, batch_size=size, show_progress_bar=False)

    pieces = min(model.max_seq_length or np.inf, _LONGEST * 4 // 3)
    with _one_thread_a_call():
        yield Teacher(record, encode, threads if is_on_cpu else 1, int(pieces * 3 // 4))


def _prompt(model: Any, name: str) -> str | None:
    """The one for comparing texts of one kind. e5's is on its card, and not in its files."""
    prompts = {key.lower(): text for key, text in model.prompts.items() if text}
    if model.default_prompt_name:
        return None  # the library adds that
    if re.search(r"\be5\b", name.replace("_", "-").lower()) and "instruct" not in name.lower():
        return "query: "
    return next(filter(None, map(prompts.get, ("sts", "clustering", "document", "passage"))), None)


def _is_quick_at_bfloat16(device: str) -> bool:
    """Where that type is only emulated, it is slower than float32."""
    import torch
    from llvmlite.binding import get_host_cpu_features

    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    return device == "cpu" and is_x86 and bool(get_host_cpu_features().get("avx512bf16"))


def on_hub(given: str) -> tuple[Taught, Path]:
    """Its commit, settled first so that every file comes from it, and its folder in the cache."""
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    named = given.removeprefix("hf://")
    named = named if "/" in named.partition("@")[0] else f"sentence-transformers/{named}"
    name, _, revision = named.partition("@")
    repository: dict[str, Any] = {"repo_id": name, "revision": revision or None}

    def first_file() -> Any:
        """A plain encoder has only a config, and a static model only its modules."""
        for file in ("modules.json", "config.json"):
            if isinstance(cached := try_to_load_from_cache(filename=file, **repository), str):
                return cached
        report_progress(Progress("Downloading the teacher"))
        try:
            return hf_hub_download(filename="modules.json", **repository)
        except errors.EntryNotFoundError as error:
            # A mirror may answer with a bare 404, which the library takes for a failure to connect.
            if isinstance(error, errors.LocalEntryNotFoundError) and status_of(error) != 404:
                raise
        return hf_hub_download(filename="config.json", **repository)

    with hub_errors(named):
        folder = Path(first_file()).parent
    return Taught(name, folder.name), folder


def _hub_answers(name: str, revision: str | None) -> bool:
    """Asked once, since Transformers would retry each optional file for half a minute."""
    from huggingface_hub import errors, get_hf_file_metadata, hf_hub_url

    try:
        get_hf_file_metadata(hf_hub_url(name, "config.json", revision=revision), timeout=10)
    except Exception as error:  # each release of the library has another HTTP client
        return isinstance(error, errors.HfHubHTTPError)
    return True


def _digest_of(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not any(p.startswith(".") for p in path.relative_to(folder).parts):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


@contextmanager
def _quietly() -> Iterator[None]:
    """Transformers' bars and reports would break into ours."""
    from transformers.utils import logging

    with ExitStack() as restore:
        restore.callback(logging.set_verbosity, logging.get_verbosity())
        logging.set_verbosity_error()
        if logging.is_progress_bar_enabled():
            restore.callback(logging.enable_progress_bar)
            logging.disable_progress_bar()
        yield


@contextmanager
def _one_thread_a_call() -> Iterator[None]:
    """Threads that share a product would make its rounding depend on their number."""
    import torch

    earlier = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(earlier)
