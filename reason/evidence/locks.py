"""Lock a file against other processes, until it is closed."""

import os
import sys
import time

if sys.platform == "win32":
    import msvcrt

    # Windows bars others from the locked bytes, so the one that is locked is far into the file.
    _LOCKED_BYTE = 2**31 - 2

    def try_lock(descriptor: int) -> bool:
        position = os.lseek(descriptor, 0, os.SEEK_CUR)
        os.lseek(descriptor, _LOCKED_BYTE, os.SEEK_SET)
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except PermissionError:
            return False
        finally:
            os.lseek(descriptor, position, os.SEEK_SET)
        return True

    def wait_for_lock(descriptor: int) -> None:
        # The blocking mode gives up after ten seconds.
        while not try_lock(descriptor):
            time.sleep(0.1)

else:
    import fcntl

    def try_lock(descriptor: int) -> bool:
        """Return whether the lock was free. A forked worker does not inherit it."""
        try:
            fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            return False
        return True

    def wait_for_lock(descriptor: int) -> None:
        """This also keeps out other threads. It does not see a lock of `try_lock`, so use only one on a file."""
        fcntl.flock(descriptor, fcntl.LOCK_EX)
