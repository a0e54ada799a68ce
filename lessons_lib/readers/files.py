"""Opening files and folders, with a limit on size."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from lessons_lib.errors import option
from lessons_lib.readers.parsed import error_at

LARGEST_FILE = 2 * 1024**3


@contextmanager
def opened(path: Path | str) -> Iterator[BinaryIO]:
    """A file that is not too large, opened for reading its bytes."""
    try:
        with open(path, "rb", buffering=0) as file:
            if os.fstat(file.fileno()).st_size > LARGEST_FILE:
                raise error_at(path, "the file is over 2 GiB, the limit. Evaluate it in parts.")
            yield file
    except OSError as error:
        raise error_at(path, f"cannot be read ({error.strerror}). Check the path.") from None


def read_bytes(path: Path | str) -> bytes:
    """A file's content."""
    with opened(path) as file:
        return file.read()


class Encoding(NamedTuple):
    r"""How the text of the "truth" or the "detections" is stored: as UTF-8, unless it is named.

    >>> Encoding("truth").decode(b"\xef\xbb\xbfcar", "names.txt")
    'car'
    """

    role: str
    name: str | None = None

    @property
    def cure(self) -> str:
        """What to do about bytes that are not in this encoding."""
        naming = option(f"{self.role}_encoding", "NAME")
        return f"Save it as UTF-8, or name its encoding with {naming}: gbk, cp1252, utf-16..."

    def decode(self, content: bytes, path: Path | str) -> str:
        """The bytes as text, without a byte-order mark."""
        try:
            return content.decode(self.name or "utf-8").removeprefix("\ufeff")
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start) + 1
            message = f"the text is not {self.name or 'UTF-8'}. {self.cure}"
            raise error_at(f"{path}, line {line}", message) from None
        except (LookupError, UnicodeError):
            raise error_at(path, f"{self.name!r} is no known encoding. {self.cure}") from None

    def read(self, path: Path | str) -> str:
        """A file's text."""
        return self.decode(read_bytes(path), path)


def files_in(path: Path, *suffixes: str) -> list[str]:
    """A folder's files with these extensions in any letter case, sorted; or the one file given."""
    if not path.is_dir():
        return [str(path)]
    try:
        entries = list(os.scandir(path))
    except OSError as error:
        raise error_at(path, f"cannot be read ({error.strerror}). Check the path.") from None
    wanted = [entry for entry in entries if entry.name.lower().endswith(suffixes)]
    return sorted([entry.path for entry in wanted if entry.name[0] != "." and not entry.is_dir()])


def stem(file: str) -> str:
    """A file's name without its folder and its last extension.

    >>> stem("labels/a.rf.1.txt")
    'a.rf.1'
    """
    name = os.path.basename(file)
    return name.rpartition(".")[0] or name
