"""A real pseudo-terminal, and the screen that a person would see on it."""

import os
import time
from contextlib import suppress

import pexpect
import pyte

from tests.helpers import COMMAND


class Terminal:
    def __init__(self, *args, rows=24, columns=80):
        env = {**os.environ, "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "PYTHONUTF8": "1"}
        env.pop("COLUMNS", None)
        self.screen = pyte.Screen(columns, rows)
        self._stream = pyte.ByteStream(self.screen)
        self.child = pexpect.spawn(COMMAND[0], [*COMMAND[1:], *map(str, args)], env=env, dimensions=(rows, columns))
        self.child.delaybeforesend = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.close(force=True)

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display)

    def see(self, *phrases, gone=None):
        deadline = time.monotonic() + 60
        while True:
            words = " ".join(self.text.split())
            if all(phrase in words for phrase in phrases) and (gone is None or gone not in words):
                return self.text
            assert time.monotonic() < deadline, f"{phrases} never appeared on:\n{self.text}"
            with suppress(pexpect.TIMEOUT, pexpect.EOF):
                self._stream.feed(self.child.read_nonblocking(65536, timeout=0.05))

    def press(self, keys):
        self.child.send(keys)

    def type(self, line, *phrases, gone=None):
        self.press(line + "\r")
        return self.see(*phrases, gone=gone)

    def exit_status(self):
        self.child.expect(pexpect.EOF, timeout=60)
        self._stream.feed(self.child.before)
        self.child.close()
        return self.child.exitstatus
