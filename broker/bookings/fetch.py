"""Getting a feed's bytes. Its address is a secret, so no error here repeats it."""

import re
import stat
import time
from pathlib import Path

import requests

from broker.outside import bounded_session
from broker.spreadsheet import MAX_FILE_BYTES, UnreadableFileError

SILENCE_SECONDS = 15
DOWNLOAD_SECONDS = 60
CHUNK_BYTES = 16_384


def fetch(feed: str, *, shown: bool = False) -> bytes:
    """Stops just past the size limit, which the reader then reports."""
    try:
        if feed.startswith("/"):
            # The staff web shows what a feed holds, and must not show its own secrets.
            mode = Path(feed).stat().st_mode
            if not stat.S_ISREG(mode) or (shown and not mode & stat.S_IROTH):
                raise UnreadableFileError("its path is not a file that everyone may read")
            with Path(feed).open("rb") as file:
                return file.read(MAX_FILE_BYTES + 1)
        return _download(re.sub("^webcal:", "https:", feed))
    except requests.RequestException:
        raise UnreadableFileError("its server cannot be reached, or broke off") from None
    except OSError as error:
        raise UnreadableFileError(f"its file cannot be opened: {error.strerror}") from None


def _download(url: str) -> bytes:
    give_up_at = time.monotonic() + DOWNLOAD_SECONDS
    body = bytearray()
    session = bounded_session(DOWNLOAD_SECONDS + SILENCE_SECONDS, 2 * MAX_FILE_BYTES)
    with session, session.get(url, timeout=SILENCE_SECONDS, stream=True) as response:
        if response.status_code != requests.codes.ok:
            raise UnreadableFileError(f"its server answered with HTTP {response.status_code}")
        for chunk in response.iter_content(CHUNK_BYTES):
            body += chunk
            if len(body) > MAX_FILE_BYTES:
                break
            if time.monotonic() > give_up_at:
                raise UnreadableFileError(f"it took more than {DOWNLOAD_SECONDS} s to download")
    return bytes(body)
