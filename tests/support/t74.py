"""A stand-in for an LRS serial transmitter, to put at the end of a cable."""

import re


class T74:
    """As LRS documents it: the number is acknowledged, and again once the page has gone."""

    def __init__(self):
        self.commands, self.transmits, self._heard, self._said = [], True, b"", ""

    def write(self, data):
        *whole, self._heard = (self._heard + data).split(b"\r")
        for command in map(bytes.decode, whole):
            self.commands.append(command)
            if page := re.match(r"(CPG|PAGE),(\d+),[0-4],", command):
                echo = f"{'CPG' if page[1] == 'CPG' else 'PPG'},{page[2]}\r\n"
                self._said += echo + (f"S{echo}" if self.transmits else "")
            else:
                self._said += "STATUS\r\nVER 6.04\r\n" if command == "STAT" else f"?{command}\r\n"

    def read(self):
        said, self._said = self._said, ""
        return said.encode()
