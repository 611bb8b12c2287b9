"""A parser for a child process to run. Its text is the child's process id."""

import os
import signal
import time

from reason.readers.documents.extracts import Extract


def extract(file):
    if file.data == b"crash":
        os.kill(os.getpid(), signal.SIGKILL)
    if file.data == b"hang":
        time.sleep(60)
    if file.data == b"noisy":
        os.write(2, b"warning\n" * 100_000)
    return Extract(str(os.getpid()))
