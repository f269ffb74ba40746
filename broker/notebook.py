"""The little that a device must remember through a power cut."""

import logging
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import BaseModel, ValidationError

from broker.files import replace_file

log = logging.getLogger(__name__)

Page = TypeVar("Page", bound=BaseModel)


class Notebook(Generic[Page]):
    """One small file, replaced whole. Without a path it lasts as long as this object does."""

    def __init__(self, blank: Page, path: Path | None = None) -> None:
        self.page = blank
        self.saved = True
        """False while the disk lacks the latest page."""
        self._path = path
        if path is not None and path.exists():
            try:
                self.page = blank.model_validate_json(path.read_bytes())
            except ValidationError:
                log.error("%s is damaged, so it starts again empty", path)

    def write(self, page: Page) -> None:
        """A full disk stops nothing: the page is still held in memory."""
        if page == self.page and self.saved:
            return
        self.page = page
        try:
            if self._path is not None:
                replace_file(self._path, page.model_dump_json())
        except OSError as error:
            if self.saved:
                log.error("Cannot write %s: %s", self._path, error.strerror)
            self.saved = False
        else:
            self.saved = True
