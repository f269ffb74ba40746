"""The site file on disk, which only the hub writes."""

import contextlib
import hashlib
from pathlib import Path

from appliance.site.reading import BadSite, parse_site, read_site_text
from appliance.site.schema import Site
from broker.files import replace_file

ENDING_CHARACTERS = 200
CUT_SHORT = (
    "It stops part of the way through, as if cut short. If you meant to remove its end, "
    "add a last line that says # end"
)


class SiteFile:
    """With `last_good`, a slip made by hand on Tuesday does not stop a boot on Saturday.

    The last good copy is replaced only by `adopt`, once the hub has tried the new file.
    """

    def __init__(self, path: Path, last_good: Path | None = None) -> None:
        self.path = path.resolve()
        self._last_good = last_good
        self._kept: tuple[str, Site] | None = None
        with contextlib.suppress(BadSite):
            self._kept = _read(last_good) if last_good else None
        try:
            self.text, self.site = _read(path)
        except BadSite:
            if not self.go_back():
                raise
        if self._kept is None:
            self.adopt(self.text, self.site)
        elif _is_cut_short(self.text, self._kept[0]):
            self.go_back()

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()

    def go_back(self) -> bool:
        """Use the last good copy, if there is one."""
        if self._kept is not None:
            self.text, self.site = self._kept
        return self._kept is not None

    def edited_by_hand(self) -> str | None:
        text = read_site_text(self.path)
        if _is_cut_short(text, self.text):
            parse_site(text)  # A mistake with a place is the more useful thing to report.
            raise BadSite(f"{self.path}: {CUT_SHORT}")
        return None if text == self.text else text

    def adopt(self, text: str, site: Site) -> None:
        self.text, self.site = text, site
        if self._last_good is not None and (self._kept is None or self._kept[0] != text):
            with contextlib.suppress(OSError):
                replace_file(self._last_good, text, mode=0o640)
                self._kept = (text, site)

    def write(self, text: str) -> None:
        try:
            replace_file(self.path, text)
        except OSError as error:
            raise BadSite(f"The site file could not be saved: {error.strerror}") from None


def _read(path: Path) -> tuple[str, Site]:
    text = read_site_text(path)
    return text, parse_site(text, str(path))


def _is_cut_short(text: str, whole: str) -> bool:
    """TOML has no end mark, so a cut shows only in that the text ends as the whole one's middle."""
    text, whole = text.rstrip(), whole.rstrip()
    ending = text[-ENDING_CHARACTERS:]
    if len(text) >= len(whole) or ending not in whole:
        return False
    return whole.startswith(text) or not whole.endswith(ending)
