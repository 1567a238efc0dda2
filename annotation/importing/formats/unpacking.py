"""Getting at the files inside compressed files and archives."""

import bz2
import errno
import gzip
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import NamedTemporaryFile
from typing import IO, Any

from annotation.errors import Refused
from annotation.importing.limits import MAX_ARCHIVE_NESTING, MAX_UNPACKED_BYTES
from annotation.importing.records import Notes

OPENERS: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
DATA_SUFFIXES = {
    *(".csv", ".tsv", ".tab", ".txt", ".json", ".jsonl", ".ndjson", ".js", ".parquet"),
    *(".xlsx", ".xlsm", ".xls", ".ods", ".gz", ".bz2", ".xz", ".zip", ".tar", ".tgz"),
}
LITTER = re.compile(r"(^|/)(__MACOSX/|\.[^./]|~\$|Thumbs\.db$|desktop\.ini$)")
DOCUMENTATION = re.compile(r"(^|/)(readme|licen[cs]e)[^/]*$", re.IGNORECASE)
X_ARCHIVE_POSTS = re.compile(r"(^|/)tweets?(-part\d+)?\.js$")
X_ARCHIVE_LONG_POSTS = re.compile(r"(^|/)note-tweet(-part\d+)?\.js$")
DAMAGE = (EOFError, OSError, ValueError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)


@contextmanager
def refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        # bzip2, gzip and zip report damage as an OSError, but so does a full disk.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        raise Refused(f"{name} is damaged or cut short ({error}). Save or download it again.") from None
    except RuntimeError:
        raise Refused(f"{name} has a password or an unusual kind of packing. Unpack it first.") from None


def first_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(512)


def is_workbook(path: Path) -> bool:
    start = first_bytes(path)
    if not start.startswith(b"PK\x03\x04"):
        return start.startswith(b"\xd0\xcf\x11\xe0")
    with zipfile.ZipFile(path) as archive:
        return not {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}.isdisjoint(archive.namelist())


class Unpacker:
    def __init__(self, notes: Notes) -> None:
        self.notes = notes
        self.unpacked_bytes = 0

    def files(self, path: Path, name: str, depth: int = 0) -> Iterator[tuple[Path, str]]:
        """Each file and its name. An unpacked file lasts until the next is asked for."""
        with refusing_damage(name):
            members = self.members(path, name)
            if members is None:
                yield path, name
                return
            if depth == MAX_ARCHIVE_NESTING:
                raise Refused(f"Archives are packed inside each other more than {depth} deep.")
            for stream, member_name in members:
                # Our own name for it, so that a name in an archive never decides where anything is written.
                with stream, NamedTemporaryFile() as copy:
                    self.copy(stream, copy)
                    yield from self.files(Path(copy.name), member_name, depth + 1)

    def members(self, path: Path, name: str) -> Iterator[tuple[IO[bytes], str]] | None:
        start = first_bytes(path)
        if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            return None if is_workbook(path) else self.zip_members(path)
        if start[257:262] == b"ustar" and b"\0" in start:
            return self.tar_members(path)
        # The fourth byte of bzip2 is its block size.
        start = re.sub(rb"^BZh\d", b"BZh9", start)
        for signature, opener in OPENERS.items():
            if start.startswith(signature):
                return iter([(opener(path), re.sub(r"(?i)\.(gz|bz2|xz)$", "", name))])
        return None

    def zip_members(self, path: Path) -> Iterator[tuple[IO[bytes], str]]:
        with zipfile.ZipFile(path) as archive:
            names = self.wanted([member.filename for member in archive.infolist() if not member.is_dir()])
            self.check_size(sum(archive.getinfo(name).file_size for name in names))
            for name in names:
                yield archive.open(name), name

    def tar_members(self, path: Path) -> Iterator[tuple[IO[bytes], str]]:
        with tarfile.open(path, "r:", errors="replace") as archive:
            for name in self.wanted([member.name for member in archive if member.isfile()]):
                if stream := archive.extractfile(name):
                    yield stream, name

    def wanted(self, names: list[str]) -> list[str]:
        names = sorted(name for name in names if not LITTER.search(name))
        # X's archive also holds private messages and much else, which must stay out.
        if posts := [name for name in names if X_ARCHIVE_POSTS.search(name)]:
            return [name for name in names if X_ARCHIVE_LONG_POSTS.search(name)] + posts
        wanted = []
        for name in names:
            if PurePosixPath(name).suffix.lower() in DATA_SUFFIXES and not DOCUMENTATION.search(name):
                wanted.append(name)
            else:
                self.notes.add("Files that are not tables of posts were left out", name)
        if not wanted:
            raise Refused("The archive holds no CSV, Excel, JSON or Parquet file.")
        return wanted

    def copy(self, stream: IO[bytes], copy: IO[bytes]) -> None:
        while block := stream.read(1024 * 1024):
            self.check_size(len(block))
            self.unpacked_bytes += copy.write(block)
        copy.flush()

    def check_size(self, more_bytes: int) -> None:
        if self.unpacked_bytes + more_bytes > MAX_UNPACKED_BYTES:
            raise Refused(f"The file unpacks to more than {MAX_UNPACKED_BYTES >> 30} GB. Split it.")
