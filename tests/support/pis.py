"""Stands that are installed under folders, and a file that is plugged into them as a USB stick."""

import shutil
from contextlib import contextmanager

from click.testing import CliRunner

from broker.admin import MoveHere, UseStick
from provisioning.cli import main
from provisioning.install import admin
from provisioning.install.machine import Machine
from provisioning.spare import copier
from provisioning.spare.sticks import DISKS, status_folder
from tests.support.staff_web import PINS, Restaurant
from tests.support.system import require

STICK = "usb-SanDisk_Cruzer_Blade_4C5300-0:0"
HOLIDAY_PHOTOS = b"holiday photos " * 100


def new_stick(path):
    with path.open("wb") as file:
        file.write(HOLIDAY_PHOTOS)
        file.truncate(64 * 1024 * 1024)
    return path


class Pi:
    def __init__(self, root, *options):
        require(shutil.which("openssl"), "OpenSSL")
        self.said = []
        self.machine = Machine(root, say=self.said.append)
        self.folder = status_folder(self.machine)
        self.hoststand("install", *options)

    def hoststand(self, *arguments, expect=0):
        result = CliRunner().invoke(main, [*arguments, "--root", str(self.machine.root)])
        assert result.exit_code == expect, result.output or repr(result.exception)
        return result.output

    @contextmanager
    def serving(self, site=None, **options):
        folder = self.machine.site.parent
        web = folder.parent / "web"
        web.mkdir(exist_ok=True)
        if not (folder / "web").exists():
            (folder / "web").symlink_to(web)
        with Restaurant(folder, site, admin=self.asked_by_the_web, **options) as restaurant:
            yield restaurant

    def plug_in(self, stick, name=STICK):
        self.machine.link(DISKS / name, stick)
        self.round()

    def pull(self):
        self.machine.at(DISKS / STICK).unlink()

    def round(self):
        copier.do_a_round(self.machine)
        return self.folder.status().trouble

    def reboot(self):
        shutil.rmtree(self.folder.path)
        copier.check_at_boot(self.machine, seconds=0)

    def asked_by_the_web(self, request):
        return admin.answer(self.machine, request.encode())

    def asked_at_the_screen(self, request):
        return admin.answer(self.machine, request.encode(), from_the_screen=True)

    def confirm(self, stick):
        self.plug_in(stick)
        reply = self.asked_at_the_screen(UseStick(stick=STICK, pin=PINS["Morgan"]))
        assert not reply.refusal, reply.refusal
        return reply.recovery_code

    def take_over(self, stick, code):
        self.plug_in(stick)
        return self.asked_at_the_screen(MoveHere(stick=STICK, code=code)).refusal
