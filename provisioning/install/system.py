"""What the appliance asks of the operating system: packages, users, units, sound and a name."""

import re
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from provisioning.install.machine import SETTINGS, UNITS, Machine

# Beside the packages, in a checkout and in the wheel alike.
SHIPPED_UNITS = Path(__file__).parents[2] / "systemd"
COMMAND = Path("/usr/local/bin/hoststand")

_FONTS = ("fontconfig", "fonts-noto-core", "fonts-noto-cjk", "libfribidi0")
_SCREEN = ("libgl1", "libgl1-mesa-dri", "libegl1", "libgles2", "libgbm1", "libmtdev1")
PACKAGES = {
    "broker": ("mosquitto", "openssl"),
    "https": ("stunnel4",),
    "web": ("avahi-daemon",),
    "printer": _FONTS,
    "kiosk": (*_FONTS, *_SCREEN, "libasound2-data", "libnss-mdns"),
    "handheld": ("python3-lgpio", "libnss-mdns"),
}

# Left to itself, Raspberry Pi OS forgets its logs at each boot, and so what led up to a crash.
_BOUNDED_LOGS = (
    "[Journal]\nStorage=persistent\nSystemMaxUse=100M\nRuntimeMaxUse=20M\nMaxRetentionSec=14day\n"
)
# The Pi's hardware watchdog counts no further than 15 seconds.
_REBOOT_WHEN_FROZEN = "[Manager]\nRuntimeWatchdogSec=14\n"
# ALSA plays on card 0, which a Pi gives to its headphone jack or HDMI. The alarm would then sound
# where nobody can hear it, and the kiosk would report that all was well.
_USB_SPEAKER_FIRST = "options snd slots=snd_usb_audio\noptions snd_usb_audio index=0\n"
_LOOK_AT_A_NEW_STICK = (
    'SUBSYSTEM=="block", ENV{DEVTYPE}=="disk", SUBSYSTEMS=="usb", '
    'ENV{SYSTEMD_WANTS}+="hoststand-stick.service"\n'
)
_HTTPS = """\
foreground = yes
syslog = no
debug = warning

[staff web]
accept = 443
connect = 127.0.0.1:80
cert = /run/credentials/hoststand-https.service/web.pem
key = /run/credentials/hoststand-https.service/web.key
"""


def check_where_the_program_is(machine: Machine) -> None:
    hidden = any(Path(sys.prefix).is_relative_to(home) for home in ("/home", "/root"))
    if hidden and machine.is_this_one and not machine.dry_run:
        raise click.ClickException(
            f"Services may not read home folders, and hoststand is in {sys.prefix}. "
            "Run `sudo make install` in the checkout, which puts it in /opt/hoststand."
        )


def install_packages(machine: Machine, services: Iterable[str]) -> None:
    """An upgrade that needs nothing new works with no internet."""
    wanted = sorted({package for service in services for package in PACKAGES.get(service, ())})
    missing = [each for each in wanted if not (machine.is_this_one and _is_installed(each))]
    if missing:
        machine.run("apt-get", "update")
        machine.run("apt-get", "install", "--yes", "--no-install-recommends", *missing)


def install_units(machine: Machine, services: Sequence[str], *timers: str) -> None:
    machine.link(COMMAND, Path(sys.executable).with_name("hoststand"))
    for shipped in sorted(path for path in SHIPPED_UNITS.rglob("*") if path.is_file()):
        machine.write(UNITS / shipped.relative_to(SHIPPED_UNITS), shipped.read_text("utf-8"))
    for unit in (*(f"hoststand-{service}.service" for service in services), *timers):
        machine.link(UNITS / "hoststand.target.wants" / unit, UNITS / unit)
    machine.link(UNITS / "multi-user.target.wants/hoststand.target", UNITS / "hoststand.target")
    users = "".join(f'u hoststand-{service} - "hoststand {service}"\n' for service in services)
    machine.write(f"/etc/sysusers.d/hoststand-{services[0]}.conf", users)
    machine.write("/etc/systemd/journald.conf.d/hoststand.conf", _BOUNDED_LOGS)
    machine.write("/etc/systemd/system.conf.d/hoststand.conf", _REBOOT_WHEN_FROZEN)
    if "kiosk" in services:
        machine.write("/etc/modprobe.d/hoststand.conf", _USB_SPEAKER_FIRST)
    machine.run("systemd-sysusers")


def offer_https(machine: Machine) -> None:
    machine.write(SETTINGS / "stunnel.conf", _HTTPS)


def welcome_sticks(machine: Machine) -> None:
    """The screen hears of a USB stick as it is plugged in, and may ask root to use it."""
    machine.write("/etc/udev/rules.d/90-hoststand-stick.rules", _LOOK_AT_A_NEW_STICK)
    machine.write("/etc/sysusers.d/hoststand-stick.conf", "m hoststand-kiosk hoststand-web\n")


def take_a_name(machine: Machine, name: str) -> None:
    """Avahi answers to the host's name, with `.local` after it."""
    # From Trixie on, cloud-init puts Imager's name back at each boot, in /etc/hosts too.
    machine.write(
        "/etc/cloud/cloud.cfg.d/99-hoststand.cfg", f'preserve_hostname: true\nfqdn: "{name}"\n'
    )
    if machine.read("/etc/hostname").strip() == name:
        return
    others = re.sub(r"(?m)^127\.0\.1\.1\s.*\n?", "", machine.read("/etc/hosts")).rstrip("\n")
    machine.write("/etc/hosts", f"{others}\n127.0.1.1\t{name}\n".lstrip("\n"))
    machine.write("/etc/hostname", f"{name}\n")
    machine.run("hostnamectl", "set-hostname", name)
    machine.run("systemctl", "restart", "avahi-daemon")


def start(machine: Machine) -> None:
    machine.run("systemctl", "daemon-reexec")
    machine.run("systemctl", "restart", "systemd-journald")
    machine.run("journalctl", "--flush")
    machine.run("systemctl", "restart", "hoststand.target")


def _is_installed(package: str) -> bool:
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status}", package]
    return subprocess.run(query, capture_output=True, text=True).stdout == "installed"
