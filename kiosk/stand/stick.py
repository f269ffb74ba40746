"""What the screen knows of the USB stick, and its line to root, which alone can use one."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Self

from broker.admin import Admin, AtTheScreen, Reply, admin_at
from broker.stick import Plugged, StickFolder

PATIENCE_SECONDS = 600


class StickLine:
    def __init__(self, folder: StickFolder, admin: Admin) -> None:
        self.status, self.aside = folder.status(), folder.aside()
        self.asking: threading.Thread | None = None
        self._folder, self._admin = folder, admin
        self._offered: set[str] = set()
        self._reply = Reply()
        self._on_reply: Callable[[Reply], object] = id

    @classmethod
    def at(cls, runtime: Path, admin_socket: Path) -> Self:
        return cls(StickFolder(runtime), admin_at(admin_socket, PATIENCE_SECONDS))

    def catch_up(self) -> None:
        has_answered = self.asking is not None and not self.asking.is_alive()
        self.status, self.aside = self._folder.status(), self._folder.aside()
        self._offered &= {each.name for each in self.status.plugged}
        if has_answered:
            self.asking = None
            self._on_reply(self._reply)

    def is_news(self, stick: Plugged) -> bool:
        """True once for each time that it is plugged in."""
        is_news = stick.name not in self._offered
        self._offered.add(stick.name)
        return is_news

    def ask(self, request: AtTheScreen, on_reply: Callable[[Reply], object]) -> None:
        """The screen goes on drawing. `on_reply` is called from `catch_up`."""

        def wait_for_root() -> None:
            self._reply = self._admin(request)

        if self.asking is None:
            self._on_reply = on_reply
            self.asking = threading.Thread(target=wait_for_root, name="root", daemon=True)
            self.asking.start()
