"""Fetches the models. A file takes its name only once it is whole and has the right checksum."""

import hashlib
import os
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import httpx

from social.language import meaning
from social.language.encoder import MODEL_FILE, TOKENIZER_FILE


class File(NamedTuple):
    path: str
    size: int
    sha256: str

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


class Model(NamedTuple):
    repository: str
    revision: str
    subfolder: str
    files: tuple[File, ...]


# The heads were trained on exactly these.
SMALL = Model(
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    "",
    (
        File(
            TOKENIZER_FILE,
            711_661,
            "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
        ),
        File(
            f"onnx/{MODEL_FILE}",
            22_972_370,
            "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
        ),
    ),
)
LARGE = Model(
    "sentence-transformers/all-mpnet-base-v2",
    "e8c3b32edf5434bc2275fc9bab85f82640a19130",
    meaning.FOLDER,
    (
        File(
            TOKENIZER_FILE,
            466_021,
            "b8be2c30ba5dd723a6d5ee26d013da103d5408d92ddcb23747622f9e48f1d842",
        ),
        File(
            meaning.MODEL_FILE,
            437_971_872,
            "78c0197b6159d92658e319bc1d72e4c73a9a03dd03815e70e555c5ef05615658",
        ),
    ),
)

Progress = Callable[[File, int], None]


class DownloadFailed(Exception):
    pass


def download(model: Model, folder: Path, progress: Progress) -> list[File]:
    """Fetches the files that are missing or damaged, and returns them."""
    endpoint = os.environ.get("HF_ENDPOINT", "").strip().rstrip("/") or "https://huggingface.co"
    source = f"{endpoint}/{model.repository}/resolve/{model.revision}"
    names = " and ".join(file.name for file in model.files)
    folder /= model.subfolder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        wanted = [file for file in model.files if not _is_whole(folder / file.name, file)]
        for file in wanted:
            _fetch(f"{source}/{file.path}", file, folder, progress)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        cause = (
            f"it answered {error.response.status_code}"
            if isinstance(error, httpx.HTTPStatusError)
            else str(error) or type(error).__name__
        )
        raise DownloadFailed(
            f"Could not download {model.repository} ({cause}). Try again, set HF_ENDPOINT to the "
            f"address of a mirror, or copy {names} into {folder}."
        ) from None
    except OSError as error:
        raise DownloadFailed(
            f"Could not write to {folder} ({error.strerror or error}). "
            "Set AGENT_EMBEDDINGS_DIR to a writable folder with "
            f"{sum(file.size for file in model.files) / 1e6:.0f} MB free."
        ) from None
    return wanted


def _is_whole(path: Path, file: File) -> bool:
    if not path.is_file() or path.stat().st_size != file.size:
        return False
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest() == file.sha256


def _fetch(url: str, file: File, folder: Path, progress: Progress) -> None:
    partial = folder / f"{file.name}.{uuid.uuid4().hex}.part"
    try:
        with (
            httpx.stream("GET", url, follow_redirects=True, timeout=60) as response,
            partial.open("wb") as output,
        ):
            for chunk in response.raise_for_status().iter_bytes():
                output.write(chunk)
                if output.tell() > file.size:
                    break
                progress(file, output.tell())
        if not _is_whole(partial, file):
            raise DownloadFailed(
                f"The {file.name} that arrived has the wrong checksum, and was not kept. "
                "Check HF_ENDPOINT and any proxy or sign-in page, then try again."
            )
        partial.replace(folder / file.name)
    finally:
        partial.unlink(missing_ok=True)
