"""Getting at the files inside compressed files and archives."""

import bz2
import errno
import gzip
import lzma
import re
import tarfile
import zlib
from collections.abc import Callable, Iterator
from compression import zstd
from contextlib import contextmanager
from pathlib import PurePosixPath
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from annotation.errors import Refused
from annotation.importing import limits
from annotation.importing.records import Notes

OPENERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    # Reddit's dumps need the largest window.
    rb"\(\xb5/\xfd": lambda file: zstd.open(file, options={zstd.DecompressionParameter.window_log_max: 31}),
}
DATA_SUFFIXES = {
    *(".csv", ".tsv", ".tab", ".txt", ".json", ".jsonl", ".ndjson", ".js", ".parquet", ".sav", ".dta"),
    *(".xlsx", ".xlsm", ".xls", ".ods", ".gz", ".bz2", ".xz", ".zst", ".zip", ".tar", ".tgz"),
}
LITTER = re.compile(r"(^|/)(__MACOSX/|\.[^./]|~\$|Thumbs\.db$|desktop\.ini$)")
DOCUMENTATION = re.compile(r"(^|/)(readme|licen[cs]e)[^/]*$", re.IGNORECASE)
X_ARCHIVE_POSTS = re.compile(r"(^|/)tweets?(-part\d+)?\.js$")
X_ARCHIVE_LONG_POSTS = re.compile(r"(^|/)note-tweet(-part\d+)?\.js$")
# academictwitteR keeps the tweets that data_N.json refers to in users_N.json.
REFERRED_TWEETS = re.compile(r"(^|/)users_(\d*\.json)$")
BESIDE_POSTS = re.compile(f"{X_ARCHIVE_LONG_POSTS.pattern}|{REFERRED_TWEETS.pattern}")
DAMAGE = (
    EOFError,
    OSError,
    ValueError,
    zlib.error,
    lzma.LZMAError,
    BadZipFile,
    tarfile.TarError,
    zstd.ZstdError,
)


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


def first_bytes(file: IO[bytes]) -> bytes:
    file.seek(0)
    start = file.read(512)
    file.seek(0)
    return start


def is_workbook(file: IO[bytes]) -> bool:
    start = first_bytes(file)
    if not start.startswith(b"PK\x03\x04"):
        return start.startswith(b"\xd0\xcf\x11\xe0")
    with ZipFile(file) as archive:
        return not {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}.isdisjoint(archive.namelist())


class Unpacker:
    def __init__(self, packed_bytes: int, notes: Notes) -> None:
        self.notes = notes
        self.room = room_for(packed_bytes)
        self.is_archive = False

    def files(self, file: IO[bytes], name: str, depth: int = 0) -> Iterator[tuple[IO[bytes], str]]:
        """Each file and its name. An unpacked one lasts until the next is asked for."""
        with refusing_damage(name):
            members = self.members(file, name)
            if members is None:
                file.seek(0)
                yield file, name
                return
            if depth == limits.MAX_ARCHIVE_NESTING:
                raise Refused(f"Archives are packed inside each other more than {depth} deep.")
            for stream, member_name in members:
                with stream, TemporaryFile() as copy:
                    while block := stream.read(2**20):
                        self.check_size(len(block), swollen=copy.tell() > room_for(file.tell()))
                        self.room -= copy.write(block)
                    yield from self.files(copy, member_name, depth + 1)

    def members(self, file: IO[bytes], name: str) -> Iterator[tuple[IO[bytes], str]] | None:
        start = first_bytes(file)
        if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            return None if is_workbook(file) else self.zip_members(file)
        if start[257:262] == b"ustar" and b"\0" in start:
            return self.tar_members(file)
        for signature, opener in OPENERS.items():
            if re.match(signature, start):
                return iter([(opener(file), re.sub(r"(?i)\.(gz|bz2|xz|zst)$", "", name))])
        return None

    def zip_members(self, file: IO[bytes]) -> Iterator[tuple[IO[bytes], str]]:
        with ZipFile(file) as archive:
            names = self.wanted([member.filename for member in archive.infolist() if not member.is_dir()])
            self.check_size(sum(archive.getinfo(name).file_size for name in names))
            for name in names:
                yield archive.open(name), name

    def tar_members(self, file: IO[bytes]) -> Iterator[tuple[IO[bytes], str]]:
        with tarfile.open(fileobj=file, mode="r:", errors="replace") as archive:
            for name in self.wanted([member.name for member in archive if member.isfile()]):
                if stream := archive.extractfile(name):
                    yield stream, name

    def wanted(self, names: list[str]) -> list[str]:
        self.is_archive = True
        names = [name for name in names if not LITTER.search(name)]
        names.sort(
            key=lambda name: (REFERRED_TWEETS.sub(r"\1data_\2", name), not REFERRED_TWEETS.search(name))
        )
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

    def check_size(self, more_bytes: int, swollen: bool = False) -> None:
        if swollen or more_bytes > self.room:
            limit = f"{limits.MAX_PACKING_RATIO} times its size, or {limits.MAX_UNPACKED_BYTES >> 30} GB"
            raise Refused(f"The file unpacks to more than {limit}. Unpack it yourself, or split it.")


def room_for(packed_bytes: int) -> int:
    return min(
        max(packed_bytes * limits.MAX_PACKING_RATIO, limits.ALWAYS_UNPACKED_BYTES), limits.MAX_UNPACKED_BYTES
    )
