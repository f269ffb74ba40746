"""The site file on disk, which only the hub writes."""

import contextlib
import hashlib
from pathlib import Path

from appliance.site.reading import BadSite, parse_site, read_site_text
from appliance.site.schema import Site
from broker.files import replace_file


class SiteFile:
    """With `last_good`, a slip made by hand on Tuesday does not stop a boot on Saturday."""

    def __init__(self, path: Path, last_good: Path | None = None) -> None:
        self.path = path.resolve()
        self._last_good = last_good
        try:
            self._read(path)
        except BadSite:
            if last_good is None or not last_good.exists():
                raise
            self._read(last_good)

    def _read(self, path: Path) -> None:
        text = read_site_text(path)
        self.adopt(text, parse_site(text, str(path)))

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()

    def edited_by_hand(self) -> str | None:
        text = read_site_text(self.path)
        return None if text == self.text else text

    def adopt(self, text: str, site: Site) -> None:
        self.text, self.site = text, site
        if self._last_good is not None:
            with contextlib.suppress(OSError):
                replace_file(self._last_good, text, mode=0o640)

    def write(self, text: str) -> None:
        try:
            replace_file(self.path, text)
        except OSError as error:
            raise BadSite(f"The site file could not be saved: {error.strerror}") from None
