"""The touchscreen as a service."""

import logging
import os
import signal
import sys
from typing import TYPE_CHECKING

from broker import topics
from broker.boards import StaffBoard, StaffNews
from broker.client import Client
from broker.login import Login
from broker.presence import Check
from kiosk.screen import theme
from kiosk.stand.stand import Stand
from kiosk.stand.stick import StickLine

if TYPE_CHECKING:
    from kiosk.screen.loop import Loop

NO_DISPLAY = "The kiosk found no display. Check the touchscreen's cable, or set DISPLAY."
SILENT = Check(
    name="Sound",
    ok=False,
    detail="No speaker was found, so alerts and the allergy alarm are silent",
    fix="Plug in a USB speaker, then restart the appliance.",
)
TOUCH = Check(name="Touch", ok=True)
NO_TOUCH = Check(
    name="Touch",
    ok=False,
    detail="No touch panel was found, so the screen will not answer a finger",
    fix="Check the screen's ribbon, with the power off. A monitor needs its USB cable too.",
)


def serve(
    login: Login,
    *,
    fullscreen: bool = True,
    size: tuple[int, int] = (1280, 720),
    rotation: int = 0,
    diagonal_inches: float = 7.0,
    web_url: str | None = None,
    stick: StickLine | None = None,
) -> None:
    """Run on the main thread until the window closes or SIGTERM comes."""
    prepare_kivy(fullscreen, size, rotation)
    client = Client(login)
    loop = open_screen(
        client, Stand(client, web_url=web_url, stick=stick), diagonal_inches, needs_touch=fullscreen
    )
    for ending in (signal.SIGTERM, signal.SIGINT):
        signal.signal(ending, lambda *details: loop.stop())
    with client:
        loop.run()


def prepare_kivy(fullscreen: bool, size: tuple[int, int], rotation: int = 0) -> None:
    """Kivy reads its settings once, as it is imported. These keep it off the disk."""
    os.environ.update(
        KIVY_NO_ARGS="1", KIVY_NO_CONFIG="1", KIVY_NO_FILELOG="1", KIVY_LOG_MODE="PYTHON"
    )
    os.environ.update(KIVY_WINDOW="sdl2", KIVY_IMAGE="sdl2")
    # `Fingers` hands each touch to Kivy. Under a desktop, SDL would send it again as a click.
    os.environ["SDL_TOUCH_MOUSE_EVENTS"] = "0"
    if sys.platform == "linux":
        # Left to choose, SDL settles for drawing where nobody can see, and all looks well.
        os.environ.setdefault("SDL_VIDEODRIVER", "x11,wayland,kmsdrm")
    logging.getLogger("kivy").addFilter(lambda record: record.levelno >= logging.ERROR)
    from kivy.config import Config

    Config.set("kivy", "exit_on_escape", 0)
    graphics = {
        "fullscreen": "auto" if fullscreen else 0,
        "show_cursor": int(not fullscreen),
        "width": size[0],
        "height": size[1],
        "rotation": rotation,
        "minimum_width": theme.SMALLEST_SCREEN_DP[1],
        "minimum_height": theme.SMALLEST_SCREEN_DP[1],
        "multisamples": 0,
        "vsync": 1,  # Unsynchronised page flips have garbled the official display.
        "allow_screensaver": 0,
        "maxfps": 0,  # The loop paces itself.
    }
    Config.setall("graphics", graphics)
    # SDL already reports the touchscreen. Kivy's own readers would report each touch again.
    for reader in Config.options("input"):
        Config.remove_option("input", reader)
    Config.set("input", "mouse", "mouse,disable_multitouch,disable_hover")


def open_screen(
    client: Client, stand: Stand, diagonal_inches: float, *, needs_touch: bool = False
) -> "Loop":
    from kivy.core.window import Window

    if Window is None:
        raise SystemExit(NO_DISPLAY)
    from kiosk.screen.loop import Loop

    client.subscribe(topics.STAFF_BOARD, StaffBoard, stand.hear_board)
    client.subscribe(topics.STAFF_NEWS, StaffNews, stand.hear_news)
    client.watch_hub(stand.hear_hub)
    checks: dict[str, Check | None] = {}

    def report(**changed: Check | None) -> None:
        checks.update(changed)
        client.report(filter(None, checks.values()))

    return Loop(
        stand,
        diagonal_inches,
        connection_problem=lambda: client.problem,
        on_sound=lambda heard: report(sound=None if heard else SILENT),
        on_panel=lambda there: report(touch=TOUCH if there else NO_TOUCH if needs_touch else None),
    )
