"""Long lists of words, kept as four bytes a word. As Python's sets they took eighty."""

import zlib
from array import array
from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray


def fingerprint(word: str) -> int:
    return zlib.crc32(word.encode())


class WordList:
    def __init__(self, fingerprints: NDArray[np.uint32]) -> None:
        """They must be in order."""
        self._sorted = array("I", fingerprints.astype(np.uintc).tobytes())

    def __contains__(self, word: str) -> bool:
        sought = fingerprint(word)
        place = bisect_left(self._sorted, sought)
        return sought in self._sorted[place : place + 1]
