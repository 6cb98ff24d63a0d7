"""Models on the Hugging Face Hub, named as hf://OWNER/REPO/FILE."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import copy_context
from pathlib import Path
from typing import Any

from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.memory import size_of
from w2v_cli.base.messages import log, reason
from w2v_cli.base.progress import Progress, report_progress
from w2v_cli.jobs.notebooks import progress_bar
from w2v_cli.model.formats.matrix_files import words_path
from w2v_cli.model.formats.projector import is_projector_matrix, metadata_path


def is_on_hub(path: Path) -> bool:
    return path.parts[:1] == ("hf:",)


def as_typed(path: Path) -> str:
    """`Path` drops one of the address's slashes."""
    return "hf://" + "/".join(path.parts[1:]) if is_on_hub(path) else str(path)


def local_copy(path: Path) -> Path:
    """A model on the Hub, in the Hub's cache, with any file of its words; another path as it is."""
    if not is_on_hub(path):
        return path
    copy = _downloaded(path)
    if copy.suffix.lower() == ".npy":
        _downloaded(words_path(path))
    elif copy.suffix.lower() == ".tsv" and is_projector_matrix(copy):
        _downloaded(metadata_path(path))
    return copy


def _downloaded(path: Path) -> Path:
    from huggingface_hub import errors, hf_hub_download, parse_hf_uri, try_to_load_from_cache

    address = as_typed(path)
    try:
        uri = parse_hf_uri(address)
    except errors.HfUriError:
        uri = None
    if not uri or not uri.path_in_repo or uri.type == "bucket":
        raise OptionError(f"{address} does not name a file. Write it as hf://OWNER/REPO/FILE.")
    file: dict[str, Any] = {"repo_id": uri.id, "repo_type": uri.type, "revision": uri.revision}
    # The Hub is not asked again, so a query starts at once and gives the same answers tomorrow.
    if isinstance(cached := try_to_load_from_cache(filename=uri.path_in_repo, **file), str):
        return Path(cached)
    with hub_errors(address), without_telemetry(), progress_bar():
        copy = Path(hf_hub_download(filename=uri.path_in_repo, tqdm_class=_our_bar(), **file))
    log.info(f"Downloaded {address}, {size_of(copy.stat().st_size)}, to {copy}.")
    return copy


@contextmanager
def without_telemetry() -> Iterator[None]:
    """The Hub's client tells it which tools the user runs, unless that is switched off."""
    from huggingface_hub import constants

    earlier = constants.HF_HUB_DISABLE_TELEMETRY
    is_chosen = os.environ.get("HF_HUB_DISABLE_TELEMETRY")
    constants.HF_HUB_DISABLE_TELEMETRY = earlier if is_chosen else True
    try:
        yield
    finally:
        constants.HF_HUB_DISABLE_TELEMETRY = earlier


@contextmanager
def hub_errors(name: str) -> Iterator[None]:
    """Turn each way in which a download fails into one message."""
    from huggingface_hub import errors, is_offline_mode

    retries = logging.getLogger("huggingface_hub")
    level = retries.level
    retries.setLevel(logging.ERROR)
    try:
        yield
    except errors.HFValidationError as error:
        raise OptionError(f"{name} is not a name on the Hub, where each is OWNER/REPO.") from error
    except errors.GatedRepoError as error:
        raise DataError(
            f"{name} is gated. Ask for access on its page, then run `hf auth login`."
        ) from error
    except errors.RepositoryNotFoundError as error:
        raise DataError(
            f"The Hub has no repository for {name}. Check the name, or if it is private, run "
            "`hf auth login`."
        ) from error
    except (errors.RemoteEntryNotFoundError, errors.RevisionNotFoundError) as error:
        raise DataError(
            f"There is no {name}: the repository has no such file or revision."
        ) from error
    except errors.LocalEntryNotFoundError as error:
        cause = "the Hub cannot be reached. Check the network"
        if status := status_of(error):
            cause = f"the Hub answered with status {status}"
        cause = "HF_HUB_OFFLINE is set" if is_offline_mode() else cause
        raise DataError(f"{name} is not in the cache, and {cause}.") from error
    except Exception as error:  # the disk, HTTP and Xet each have their own kinds
        cause = reason(error).splitlines()[0].rstrip(".")
        raise DataError(f"The download of {name} did not finish: {cause}. Try again.") from error
    finally:
        retries.setLevel(level)


def status_of(error: Exception) -> int | None:
    """Of the HTTP answer that caused this error, if one did."""
    return getattr(getattr(error.__cause__, "response", None), "status_code", None)


def _our_bar() -> Any:
    """A tqdm that draws nothing, and reports our progress from whichever thread downloads."""
    from tqdm import tqdm

    context, most = copy_context(), 0

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, **settings: Any) -> None:
            super().__init__(**settings | {"disable": True})
            self.size = self.total

        def update(self, n: int = 1) -> None:
            nonlocal most
            self.n += n
            most = max(most, self.n)  # Xet has one bar for the network and one for the disk
            context.copy().run(report_progress, Progress("Downloading", most, self.size, "bytes"))

    return Bar
