import subprocess
import sys

SERVICE = """
import logging, threading
from broker.logs import start_logging

def fail():
    raise ValueError("+1312555" + "0177")

start_logging("web")
try:
    fail()
except ValueError:
    logging.getLogger("flask.app").exception("Exception on /guests")
thread = threading.Thread(target=fail)
thread.start()
thread.join()
fail()
"""


def test_an_error_that_quotes_a_guest_is_logged_without_its_words_whoever_catches_it():
    ended = subprocess.run([sys.executable, "-c", SERVICE], capture_output=True, text=True)

    assert (ended.returncode, ended.stderr.count("in fail")) == (1, 3)
    assert "5550177" not in ended.stderr
