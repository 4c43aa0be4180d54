"""Blobs as files in a folder."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pagehaul.storage.ports import BLOB_DAYS, StoreUnavailable


class FileBlobs:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def put(self, name: str, data: bytes) -> None:
        path = self._folder / name
        # Renamed into place, so that a kill never leaves half a blob.
        partial = path.with_name(f"{path.name}.{os.getpid()}-{threading.get_ident()}.part")
        with _disk_errors():
            path.parent.mkdir(parents=True, exist_ok=True)
            partial.write_bytes(data)
            partial.replace(path)

    def get(self, name: str) -> bytes | None:
        with _disk_errors(), suppress(FileNotFoundError):
            return (self._folder / name).read_bytes()
        return None

    def delete(self, name: str) -> None:
        with _disk_errors():
            (self._folder / name).unlink(missing_ok=True)

    def names(self, prefix: str) -> list[str]:
        """Also those that a kill left half written."""
        folder, _, start = prefix.rpartition("/")
        with _disk_errors():
            return [f"{folder}/{path.name}" for path in (self._folder / folder).glob(f"{start}*")]

    def delete_expired(self) -> None:
        for folder, days in BLOB_DAYS.items():
            oldest = time.time() - days * 86400
            # Deepest first, and by the times read before deleting, so that an old folder goes with its files.
            paths = sorted((self._folder / folder).rglob("*"), reverse=True)
            with suppress(OSError):
                for path in [path for path in paths if path.stat().st_mtime < oldest]:
                    with suppress(OSError):
                        path.rmdir() if path.is_dir() else path.unlink()


@contextmanager
def _disk_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreUnavailable(str(error)) from error
