"""The zip that holds a replay or a saved game: one JSON document, and other entries beside it."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import BaseModel, ValidationError

from swordplay.core import files
from swordplay.core.errors import SwordplayError

MAX_ENTRIES = 10_000

_Document = TypeVar("_Document", bound=BaseModel)


@dataclass(frozen=True)
class Archive(Generic[_Document]):
    kind: str  # as errors name it
    advice: str  # what to do about a damaged one
    document: type[_Document]
    document_name: str
    newest_format: int

    def write(self, file: files.File, document: _Document, entries: Mapping[str, bytes]) -> None:
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as writer:
            for name, data in {self.document_name: document.model_dump_json().encode(), **entries}.items():
                writer.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
        files.write_atomically(file, archive.getvalue())

    def read(self, file: files.File) -> tuple[_Document, dict[str, bytes]]:
        entries = self._unzip(file)
        try:
            data = json.loads(entries.pop(self.document_name))
            if data["format"] > self.newest_format:
                raise SwordplayError(f"{file}: it has the newer format {data['format']}; upgrade swordplay")
            return self.document.model_validate(data), entries
        except ValidationError as error:
            first = error.errors()[0]
            raise self.damaged(file, f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from error
        except (KeyError, TypeError, ValueError, RecursionError) as error:
            raise self.damaged(file, f"it has no readable {self.document_name}") from error

    def damaged(self, file: files.File, why: str) -> SwordplayError:
        return SwordplayError(f"{file}: not a whole swordplay {self.kind}: {why}; {self.advice}")

    def _unzip(self, file: files.File) -> dict[str, bytes]:
        try:
            with zipfile.ZipFile(io.BytesIO(files.read_bytes(file))) as reader:
                listed = [entry for entry in reader.infolist() if not entry.is_dir()]
                size, limit = sum(entry.file_size for entry in listed), files.MAX_FILE_BYTES
                if len(listed) > MAX_ENTRIES or size > limit:
                    raise self.damaged(file, f"it unpacks to over {MAX_ENTRIES:,} files or {limit >> 20} MB")
                if {entry.compress_type for entry in listed} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
                    raise self.damaged(file, "it is compressed in a way that swordplay never writes")
                return {entry.filename: reader.read(entry) for entry in listed}
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            ValueError,
            RuntimeError,
            IndexError,
            OverflowError,
        ) as error:
            raise self.damaged(file, str(error)) from error
