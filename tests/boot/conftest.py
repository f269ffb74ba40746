import os
import shutil

import pytest

from tests.boot import image

TOOLS = ("mmdebstrap", "apt-ftparchive", "mke2fs", "qemu-img")


@pytest.fixture(scope="session")
def card():
    assert os.geteuid() == 0, "Building the system takes root: run `sudo make boot-test`"
    missing = [tool for tool in TOOLS if not shutil.which(tool)]
    assert not missing, f"Missing {missing}. `.ci/run` lists the packages."
    return image.card(os.environ.get("SUITE", "bookworm"), os.environ.get("ARCH", "amd64"))
