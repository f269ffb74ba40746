"""One computer under QEMU's software emulation. Several can run at once, each in its own folder."""

import base64
import json
import socket
import subprocess
import time
from contextlib import contextmanager

from PIL import Image

from broker.server import free_port
from tests.boot.image import PROJECT
from tests.support.system import until

PANEL = (800, 480)
PATIENCE_SECONDS = 1200
# With random addresses, QEMU translates Python and libc afresh for every process.
QUICKER_TO_EMULATE = "norandmaps mitigations=off init_on_alloc=0 cryptomgr.notests"
EMULATORS = {
    "amd64": (("qemu-system-x86_64", "-machine", "q35", "-cpu", "Nehalem"), "ttyS0"),
    "arm64": (("qemu-system-aarch64", "-machine", "virt", "-cpu", "cortex-a72"), "ttyAMA0"),
}


def eventually(condition, what, seconds=PATIENCE_SECONDS):
    """Like `until`, but sparing of the cores that the emulator needs."""
    return until(condition, what, seconds, pause=1)


class Machine:
    """It has a display, a network that leads only to the test, and USB ports."""

    def __init__(self, card, folder, printer_port=None):
        """With `printer_port`, a USB serial adapter leads to the printer that listens there."""
        self.folder = folder
        self.https_port = free_port()
        self._card, self._printer_port = card, printer_port
        self._process = None
        folder.mkdir(parents=True, exist_ok=True)
        overlay = ("create", "-q", "-f", "qcow2", "-F", "raw", "-b", card.disk, "card.qcow2")
        subprocess.run(["qemu-img", *overlay], cwd=folder, check=True)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.cut_the_power()

    def switch_on(self):
        emulator, console = EMULATORS[self._card.architecture]
        kernel = f"root=/dev/vda console={console} quiet"
        command = [
            *(*emulator, "-accel", "tcg", "-smp", "1", "-m", "2048"),
            *("-nodefaults", "-display", "none"),
            *("-kernel", self._card.kernel, "-initrd", self._card.initrd),
            *("-append", f"{kernel} {QUICKER_TO_EMULATE}"),
            *("-drive", "file=card.qcow2,if=virtio"),
            *("-device", "virtio-gpu-pci,xres={},yres={}".format(*PANEL)),
            *("-device", "virtio-rng-pci", "-device", "qemu-xhci"),
            *("-netdev", f"user,id=lan,restrict=on,hostfwd=tcp:127.0.0.1:{self.https_port}-:443"),
            *("-device", "virtio-net-pci,netdev=lan,romfile="),
            *("-chardev", "file,id=console,path=console.log,append=on"),
            *("-serial", "chardev:console"),
            *("-qmp", "unix:monitor,server=on,wait=off"),
            *("-chardev", "socket,id=agent,path=agent,server=on,wait=off"),
            *("-device", "virtio-serial-pci"),
            *("-device", "virtserialport,chardev=agent,name=org.qemu.guest_agent.0,id=agent"),
        ]
        if self._printer_port:
            command += ["-chardev", f"socket,id=printer,host=127.0.0.1,port={self._printer_port}"]
            command += ["-device", "usb-serial,chardev=printer"]
        self._process = subprocess.Popen(command, cwd=self.folder, stdin=subprocess.DEVNULL)
        self._monitor = self._connect("monitor")
        self._monitor.ask("qmp_capabilities")
        eventually(self._agent_is_listening, f"a boot; see {self.folder}/console.log")
        self._agent = self._connect("agent")

    def cut_the_power(self):
        """Whatever the guest has not yet written to its disk is lost."""
        if self._process:
            self._process.kill()
            self._process.wait()
            self._process = None

    def attempt(self, script, typed=b"", seconds=PATIENCE_SECONDS):
        """Run a shell script as root. Returns its exit status and all that it printed."""
        whole = f"exec 2>&1; export HOME=/root LANG=C.UTF-8 SYSTEMD_BUS_TIMEOUT=600; {script}"
        arguments = {"path": "/bin/bash", "arg": ["-ec", whole], "capture-output": True}
        if typed:
            arguments["input-data"] = base64.b64encode(typed).decode()
        started_at = time.monotonic()
        pid = self._agent.ask("guest-exec", **arguments)["pid"]
        give_up_at, pause = started_at + seconds, 0.05
        while not (state := self._agent.ask("guest-exec-status", pid=pid))["exited"]:
            assert time.monotonic() < give_up_at, f"gave up waiting for: {script}"
            time.sleep(pause := min(1, pause * 1.5))
        printed = base64.b64decode(state.get("out-data", "")).decode()
        with (self.folder / "commands.log").open("a") as log:
            print(f"$ {script}\n{printed}[{time.monotonic() - started_at:.0f} s]", file=log)
        return state.get("exitcode", -1), printed

    def run(self, script, typed=b"", seconds=PATIENCE_SECONDS):
        status, printed = self.attempt(script, typed, seconds)
        assert status == 0, f"`{script}` ended with {status}:\n{printed}"
        return printed

    def copy_the_project(self, to):
        """The working tree as git sees it, with changes that are not yet committed."""
        listing = ("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        names = subprocess.check_output([*listing, ":!tests", ":!docs"], cwd=PROJECT)
        tar = ("tar", "--null", "--files-from=-", "--ignore-failed-read", "-cz")
        archive = subprocess.check_output(tar, input=names, cwd=PROJECT)
        self.run(f"mkdir -p {to}; tar -xzC {to}", archive)

    def screenshot(self):
        self._monitor.ask("screendump", filename="screen.ppm")
        with Image.open(self.folder / "screen.ppm") as picture:
            return picture.convert("RGB")

    @contextmanager
    def usb_stick(self, image):
        """Plug in a file as a stick, and pull it out afterwards with no warning."""
        file = {"driver": "file", "filename": str(image)}
        self._monitor.ask("blockdev-add", **{"node-name": "stick"}, driver="raw", file=file)
        self._monitor.ask("device_add", driver="usb-storage", id="stick", drive="stick")
        eventually(lambda: self._has_a_stick(), "the stick to be seen")
        yield
        self._monitor.ask("device_del", id="stick")
        eventually(lambda: not self._has_a_stick(), "the stick to go")
        self._monitor.ask("blockdev-del", **{"node-name": "stick"})

    @contextmanager
    def usb_serial(self, port):
        """Plug in a second serial adapter, which leads to whatever listens on this port."""
        address = {"type": "inet", "data": {"host": "127.0.0.1", "port": str(port)}}
        line = {"type": "socket", "data": {"addr": address, "server": False}}
        self._monitor.ask("chardev-add", id="line", backend=line)
        self._monitor.ask("device_add", driver="usb-serial", id="adapter", chardev="line")
        yield
        self._monitor.ask("device_del", id="adapter")

    def _has_a_stick(self):
        return self.attempt("ls /dev/disk/by-id/usb-*")[0] == 0

    def _agent_is_listening(self):
        ports = self._monitor.ask("query-chardev")
        return any(port["label"] == "agent" and port["frontend-open"] for port in ports)

    def _connect(self, name):
        line = socket.socket(socket.AF_UNIX)
        line.settimeout(PATIENCE_SECONDS)

        def connected():
            assert self._process.poll() is None, "QEMU has stopped"
            return line.connect_ex(str(self.folder / name)) == 0

        eventually(connected, f"QEMU's {name}")
        with line:
            return _JsonLine(line.makefile("rw"))


class _JsonLine:
    """QEMU's monitor and its guest agent speak the same protocol."""

    def __init__(self, stream):
        self._stream = stream

    def ask(self, command, **arguments):
        print(json.dumps({"execute": command, "arguments": arguments}), file=self._stream)
        self._stream.flush()
        for line in self._stream:
            reply = json.loads(line)
            assert "error" not in reply, f"{command}: {reply['error']}"
            if "return" in reply:
                return reply["return"]
        raise AssertionError("QEMU has stopped")
