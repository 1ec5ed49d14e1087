"""A ZIP file or a folder, seen alike as folders of files. Nothing is unpacked to disk."""

import lzma
import mmap
import os
import struct
import zipfile
import zlib
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from threading import Lock
from typing import BinaryIO, Protocol

import numpy as np
import polars as pl
from isal import isal_zlib
from msgspec import Struct

from connectors.base import ConnectorError

MAX_ENTRIES = 10_000_000
MAX_DEPTH = 32
_BUFFER = 32_768  # holds the next few day files too
_UNPACKING_ERRORS = (zlib.error, isal_zlib.error, lzma.LZMAError, EOFError)
_DAMAGE = (zipfile.BadZipFile, struct.error, ValueError, OverflowError, *_UNPACKING_ERRORS)
_LISTED_ENTRY = struct.Struct("<I4xHH4xIIIHHH8xI")  # APPNOTE.TXT, 4.3.12
_LISTED_MARK = 0x02014B50
_ENTRY_HEADER = struct.Struct("<26xHH")  # it ends with the lengths of two fields that stand before the data
_SEE_ZIP64 = 0xFFFFFFFF


class File(Struct, gc=False):
    path: str
    size: int
    length: int = 0  # packed; this and the rest only in a ZIP file
    offset: int = 0
    method: int = 0
    checksum: int = 0


_NUMBERS = File.__struct_fields__[1:]
LISTING = pl.Schema({"path": pl.String()} | dict.fromkeys((*_NUMBERS, "folder"), pl.UInt64()))

Read = Callable[[File], bytes]


class Archive(Protocol):
    """A folder is named by its path with a closing slash, and the top by ""."""

    def folders(self, folder: str) -> list[str]: ...

    def find(self, folder: str, name: str) -> File | None: ...

    def listing(self, folders: Sequence[str]) -> pl.DataFrame:
        """Their files as `LISTING`, folder after folder and in order of name. `folder` is a place in `folders`."""

    def reader(self) -> AbstractContextManager[Read]:
        """One for each thread. It raises OSError if a file cannot be read."""


def files_of(listing: pl.DataFrame) -> Iterator[File]:
    return map(File, *(listing[name].to_list() for name in File.__struct_fields__))


def zip_may_hold(path: Path, name: str) -> bool:
    """Whether this is a ZIP file in which the name occurs. Far quicker than loading a long list of entries."""
    with path.open("rb") as stream:
        if stream.read(4) != b"PK\x03\x04":
            return False
        if not zipfile.is_zipfile(stream):
            raise _damaged(path)
        with mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as content:
            return content.rfind(name.encode()) >= 0


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    if path.is_dir():
        yield _Folder(path)
        return
    try:
        zipped = _Zip(path)
    except (zipfile.BadZipFile, struct.error):
        raise _damaged(path) from None
    except UnicodeDecodeError:
        raise ConnectorError(f"The file names in {path} are not UTF-8; unpack it and give the folder.") from None
    try:
        yield zipped
    finally:
        zipped.close()


def _damaged(path: Path) -> ConnectorError:
    return ConnectorError(f"{path} is a damaged or incomplete ZIP file; download it again.")


class _Folder:
    def __init__(self, top: Path) -> None:
        self._top = top

    def folders(self, folder: str) -> list[str]:
        with os.scandir(self._top / folder) as entries:
            return sorted(entry.name for entry in entries if entry.is_dir())

    def find(self, folder: str, name: str) -> File | None:
        path = self._top / folder / name
        return File(folder + name, path.stat().st_size) if path.is_file() else None

    def listing(self, folders: Sequence[str]) -> pl.DataFrame:
        rows = []
        for place, folder in enumerate(folders):
            with os.scandir(self._top / folder) as entries:
                files = [entry for entry in entries if entry.is_file() and entry.name.isprintable()]  # so, valid text
            rows += sorted((folder + file.name, file.stat().st_size, 0, 0, 0, 0, place) for file in files)
        return pl.DataFrame(rows, LISTING, orient="row")

    def reader(self) -> AbstractContextManager[Read]:
        return nullcontext(lambda file: (self._top / file.path).read_bytes())


class _Zip:
    """An export is very many small files. zipfile takes five times as long to list them, and three to read them."""

    def __init__(self, path: Path) -> None:
        self._path, self._opening = path, Lock()
        self._zipfile: zipfile.ZipFile | None = None
        self._entries: dict[int, zipfile.ZipInfo] = {}
        self._listed, self._numbers = _listed(path)
        self._ends = np.searchsorted(self._listed["folder"], np.arange(len(self._numbers) + 2, dtype=np.uint64))
        self._folders: dict[str, set[str]] = defaultdict(set)
        for folder in self._numbers:
            if folder.count("/") > MAX_DEPTH:
                raise ConnectorError(f"{path} has folders nested more than {MAX_DEPTH} deep, which no export has.")
            parent = ""
            for name in folder.split("/")[:-1]:
                self._folders[parent].add(name)
                parent += name + "/"

    def folders(self, folder: str) -> list[str]:
        return sorted(self._folders.get(folder, ()))

    def find(self, folder: str, name: str) -> File | None:
        rows = self._rows(folder)
        found = self._listed["path"][rows.start : rows.stop].index_of(folder + name)
        return None if found is None else next(files_of(self._listed.slice(rows[found], 1)))

    def listing(self, folders: Sequence[str]) -> pl.DataFrame:
        spans = [self._rows(folder) for folder in folders]
        places = np.repeat(np.arange(len(spans), dtype=np.uint64), [len(rows) for rows in spans])
        rows = np.concatenate([np.arange(0), *(np.arange(rows.start, rows.stop) for rows in spans)])
        return self._listed.gather(rows).with_columns(folder=places)

    def _rows(self, folder: str) -> range:
        number = self._numbers.get(folder, len(self._numbers))
        return range(self._ends[number], self._ends[number + 1])

    @contextmanager
    def reader(self) -> Iterator[Read]:
        with self._path.open("rb", _BUFFER) as stream:
            yield partial(self._read, stream)

    def _read(self, stream: BinaryIO, file: File) -> bytes:
        """Inflates no further than it takes to tell that the declared size is wrong."""
        try:
            if file.method not in (zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED):
                return self._read_unusual(file)
            stream.seek(file.offset)
            stream.seek(sum(_ENTRY_HEADER.unpack(stream.read(_ENTRY_HEADER.size))), os.SEEK_CUR)
            data = stream.read(min(file.length, 2 * file.size + 1024))
            if file.method == zipfile.ZIP_DEFLATED:
                data = isal_zlib.decompressobj(-isal_zlib.MAX_WBITS).decompress(data, file.size + 1)
            if len(data) > file.size or isal_zlib.crc32(data) != file.checksum:
                raise zipfile.BadZipFile
        except _DAMAGE:  # type: ignore[misc]  # isal's stubs take its error for an instance
            raise OSError("it is damaged inside the ZIP file") from None
        except NotImplementedError:
            raise OSError("its compression method is not supported, so unpack the ZIP file first") from None
        return data

    def _read_unusual(self, file: File) -> bytes:
        with self._opening:
            if self._zipfile is None:
                self._zipfile = zipfile.ZipFile(self._path)
                self._entries = {entry.header_offset: entry for entry in self._zipfile.infolist()}
            if file.offset not in self._entries:
                raise zipfile.BadZipFile
            with self._zipfile.open(self._entries[file.offset]) as stream:
                return stream.read(file.size)

    def close(self) -> None:
        if self._zipfile:
            self._zipfile.close()


def _listed(path: Path) -> tuple[pl.DataFrame, dict[str, int]]:
    """A ZIP file's `LISTING`, and the number that stands there for each folder."""
    directory = _central_directory(path)
    paths, numbers, folders, at = [], array("Q"), dict[str, int](), 0
    while at < len(directory):
        mark, flags, method, checksum, length, size, named, extra, comment, offset = _LISTED_ENTRY.unpack_from(
            directory, at
        )
        at += _LISTED_ENTRY.size + named
        if mark != _LISTED_MARK:
            raise zipfile.BadZipFile
        name = directory[at - named : at].decode()  # Slack omits the flag that says UTF-8
        name = name.replace("\\", "/")  # as from Windows
        if _SEE_ZIP64 in (size, length, offset):
            size, length, offset = _from_zip64(directory[at : at + extra], size, length, offset)
        at += extra + comment
        if (folder := name[: name.rfind("/") + 1]) != name:
            if flags & 1:
                raise ConnectorError(f"{path} is locked with a password; unpack it and give the folder.")
            paths.append(name)
            numbers.extend((size, length, offset, method, checksum, folders.setdefault(folder, len(folders))))
    listed = pl.DataFrame([paths, *np.asarray(numbers).reshape(-1, len(LISTING) - 1).T], LISTING, orient="col")
    listed = listed.sort("folder", "path", maintain_order=True)
    return listed.filter(pl.col("path").ne_missing(pl.col("path").shift(-1))), folders  # of two alike, the later


def _central_directory(path: Path) -> bytes:
    with path.open("rb") as stream:
        end = zipfile._EndRecData(stream)  # type: ignore[attr-defined]  # zipfile's public ways load every entry
        if not end:
            raise zipfile.BadZipFile
        count, size, start = end[4:7]
        if count > MAX_ENTRIES:
            raise ConnectorError(f"{path} holds more than {MAX_ENTRIES:,} files; export a shorter span of time.")
        if start + size > path.stat().st_size:
            raise zipfile.BadZipFile
        stream.seek(start)
        return stream.read(size)


def _from_zip64(extra: bytes, *numbers: int) -> list[int]:
    """Numbers too large for an entry stand, in the same order, in its extra field of kind 1."""
    at = 0
    while (field := struct.unpack_from("<HH", extra, at))[0] != 1:
        at += 4 + field[1]
    large = iter(struct.unpack_from(f"<{numbers.count(_SEE_ZIP64)}Q", extra, at + 4))
    return [next(large) if number == _SEE_ZIP64 else number for number in numbers]
