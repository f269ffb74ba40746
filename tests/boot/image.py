"""A Debian system that stands in for a freshly written Raspberry Pi OS card.

It is built from the host's own package sources, and kept in the user's cache under a digest of
what went into it. The machine that boots it has no internet, so it carries what the installer
fetches. Under emulation the bulky parts would take a quarter of an hour to unpack, so libraries,
fonts and hoststand's Python dependencies are in place already. Daemons wait in a local archive.
"""

import ast
import fcntl
import hashlib
import inspect
import os
import platform
import shutil
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

from provisioning.install.system import PACKAGES

PROJECT = Path(__file__).parents[2]
CACHE = Path(os.environ.get("XDG_CACHE_HOME", "~/.cache")).expanduser() / "hoststand-boot"

ON_THE_CARD = (
    *("systemd-sysv", "systemd-timesyncd", "udev", "dbus", "kmod", "tzdata", "polkitd"),
    *("sudo", "make", "python3-venv", "ca-certificates", "iproute2", "e2fsprogs", "procps"),
)
FOR_THE_TEST = ("qemu-guest-agent", "python3-evdev")
BULKY = ("fonts-noto-core", "fonts-noto-cjk", "libgl1-mesa-dri")
X11 = ("xserver-xorg-core", "xserver-xorg-input-libinput", "libxi6", "libxrandr2")
# What these start on being installed can get in hoststand's way, so the installer has to meet them.
LEFT_TO_THE_INSTALLER = ("mosquitto", "stunnel4", "avahi-daemon", "libnss-mdns")
IN_PLACE = sorted({*sum(PACKAGES.values(), X11)} - {"python3-lgpio", *LEFT_TO_THE_INSTALLER})

FILES = {
    "etc/hostname": "raspberrypi\n",
    "etc/hosts": "127.0.0.1\tlocalhost\n127.0.1.1\traspberrypi\n",
    "etc/fstab": "/dev/vda / ext4 defaults,noatime 0 1\n",
    "etc/apt/sources.list": "deb [trusted=yes] file:/srv/debs ./\n",
    # Pip reads that last "false" as a request for no isolation.
    "etc/pip.conf": "[install]\nno-index = true\nno-deps = true\nno-build-isolation = false\n",
    "etc/systemd/network/lan.network": "[Match]\nType=ether\n[Network]\nDHCP=ipv4\n",
    # Emulation on a busy host is far slower than a Pi.
    "etc/systemd/system.conf.d/patient.conf": (
        "[Manager]\nDefaultTimeoutStartSec=900\nDefaultDeviceTimeoutSec=900\n"
    ),
    "etc/systemd/system/hoststand-.service.d/patient.conf": "[Service]\nTimeoutStartSec=1800\n",
    # Only these feed a watchdog. Given one, Mosquitto and stunnel would be killed by it.
    **{
        f"etc/systemd/system/hoststand-{name}.service.d/slow.conf": "[Service]\nWatchdogSec=600\n"
        for name in ("hub", "web", "kiosk", "printer", "cloudlink", "bridge", "transmitter")
    },
    "etc/sudoers.d/patient": "Defaults env_keep += SYSTEMD_BUS_TIMEOUT\n",
    # As Raspberry Pi OS has it.
    "usr/lib/systemd/journald.conf.d/40-rpi-volatile-storage.conf": "[Journal]\nStorage=volatile\n",
    # As Raspberry Pi Imager leaves it, from Trixie on.
    "var/lib/cloud/seed/nocloud/meta-data": "instance-id: imager\n",
    "var/lib/cloud/seed/nocloud/user-data": (
        "#cloud-config\nhostname: raspberrypi\nmanage_etc_hosts: true\n"
        "apt: {preserve_sources_list: true}\n"
    ),
    "etc/cloud/cloud.cfg.d/99-pi.cfg": "datasource_list: [NoCloud]\nnetwork: {config: disabled}\n",
}


@dataclass(frozen=True)
class Card:
    architecture: str
    disk: Path
    kernel: Path
    initrd: Path


def card(suite, architecture):
    CACHE.mkdir(parents=True, exist_ok=True)
    name = f"{suite}-{architecture}"
    with (CACHE / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        packages = [f"linux-image-{architecture}", *ON_THE_CARD, *FOR_THE_TEST, *BULKY]
        packages += [] if suite == "bookworm" else ["cloud-init"]
        system = _cached(f"{name}-system", _bootstrap, suite, architecture, packages)
        project = tomllib.loads((PROJECT / "pyproject.toml").read_text())
        python = project["project"]["dependencies"], project["build-system"]["requires"]
        pins = (PROJECT / "constraints.txt").read_text()
        system = _cached(f"{name}-python", _add_python, system, *python, pins)
        made = _cached(f"{name}-card", _write_card, system, IN_PLACE, LEFT_TO_THE_INSTALLER, FILES)
    return Card(architecture, made / "disk.raw", made / "vmlinuz", made / "initrd.img")


def _cached(name, build, *inputs):
    digest = hashlib.sha256(repr((inspect.getsource(build), inputs)).encode()).hexdigest()
    done = CACHE / f"{name}-{digest[:12]}"
    if not done.exists():
        print(f"Building {done}", flush=True)
        for outdated in CACHE.glob(f"{name}-*"):
            _run("rm", "-rf", "--one-file-system", outdated)
        draft = CACHE / f"{name}-draft"
        build(draft, *inputs)
        draft.rename(done)
    return done


def _bootstrap(root, suite, architecture, packages):
    settings = _output("apt-config", "dump", "Acquire::http", "Acquire::https").splitlines()
    _run(
        *("mmdebstrap", "--quiet", "--mode=root", "--variant=apt"),
        f"--architectures={architecture}",
        f"--include={','.join(packages)}",
        "--aptopt=Acquire::Retries 5",
        *(f"--aptopt={each}" for each in settings if not each.endswith('"";')),
        "--dpkgopt=path-exclude=/usr/share/doc/*",
        # The usual initrd holds every disk driver, and is slow to pack and to unpack.
        '--essential-hook=mkdir -p "$1/etc/initramfs-tools/conf.d"',
        '--essential-hook=echo MODULES=list > "$1/etc/initramfs-tools/conf.d/small"',
        '--essential-hook=mkdir -p "$1/usr/share/initramfs-tools/modules.d"',
        '--essential-hook=printf "virtio_pci\\nvirtio_blk\\next4\\n"'
        ' > "$1/usr/share/initramfs-tools/modules.d/virtio"',
        *(suite, root, f"deb {_debian_mirror()} {suite} main"),
    )


def _add_python(root, system, dependencies, builders, pins):
    _run("cp", "-a", system, root)
    (root / "tmp/pins.txt").write_text(pins)
    _inside(root, "python3 -m venv --system-site-packages /opt/hoststand")
    pip = "/opt/hoststand/bin/pip --quiet"
    _inside(root, f'{pip} wheel -c /tmp/pins.txt -w /srv/wheels "$@"', *builders)
    _inside(root, f'{pip} install -c /tmp/pins.txt "$@"', *dependencies)


def _write_card(folder, system, in_place, debs, files):
    root = folder / "root"
    folder.mkdir()
    _run("cp", "-a", system, root)
    (root / "srv/debs/partial").mkdir(parents=True)
    install = "DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends"
    _inside(root, f'apt-get -qq update; {install} "$@" >/dev/null', *in_place)
    _inside(root, f'{install} --download-only -o Dir::Cache::Archives=/srv/debs "$@"', *debs)
    _inside(root, "rm /var/lib/apt/lists/*_*")
    _inside(root, "/opt/hoststand/bin/pip --quiet install --no-index /srv/wheels/*")
    index = _output("apt-ftparchive", "packages", ".", cwd=root / "srv/debs")
    (root / "srv/debs/Packages").write_text(index)
    idle = "systemd-networkd-wait-online apt-daily.timer apt-daily-upgrade.timer e2scrub_reap"
    _inside(root, "systemctl --quiet enable systemd-networkd && useradd -m pi")
    _inside(root, f"systemctl --quiet mask {idle}")
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    (root / "etc/resolv.conf").write_text("")
    for name in ("vmlinuz", "initrd.img"):
        shutil.copy(next(root.glob(f"boot/{name}-*")), folder / name)
    _run("mke2fs", "-q", "-t", "ext4", "-d", root, folder / "disk.raw", "8G")
    _run("rm", "-rf", "--one-file-system", root)


def _debian_mirror():
    release = platform.freedesktop_os_release()["VERSION_CODENAME"]
    ask = ("apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)")
    mirrors = _output(*ask, f"Release: {release}", "Component: main").split()
    assert mirrors, f"The boot test needs a Debian host. Apt has no source for {release} main."
    return mirrors[0]


def _inside(root, script, *arguments):
    """Run a command in the unbooted system, with the host's way to packages."""
    listed = _output(sys.executable, "-m", "pip", "config", "list").splitlines()
    pip = {
        key.rpartition(".")[2]: ast.literal_eval(value)
        for key, _, value in (line.partition("=") for line in reversed(listed))
    }
    environment = {key: value for key, value in os.environ.items() if "proxy" in key.lower()}
    for key in pip.keys() & {"index-url", "trusted-host", "proxy", "default-timeout"}:
        environment[f"PIP_{key.upper().replace('-', '_')}"] = pip[key]
    trusted = "/etc/ssl/certs/ca-certificates.crt"
    lent = {"/etc/resolv.conf": "/etc/resolv.conf", "/etc/hosts": "/etc/hosts"}
    for source, target in {**lent, pip.get("cert", trusted): trusted}.items():
        (root / target[1:]).unlink(missing_ok=True)
        shutil.copy(source, root / target[1:])
    environment |= {"PATH": "/usr/sbin:/usr/bin", "PIP_CERT": trusted, "PIP_NO_CACHE_DIR": "1"}
    _run(shutil.which("chroot"), root, "sh", "-ec", script, "sh", *arguments, env=environment)


def _run(*command, **options):
    subprocess.run(command, check=True, **options)


def _output(*command, **options):
    return subprocess.check_output(command, text=True, **options)
