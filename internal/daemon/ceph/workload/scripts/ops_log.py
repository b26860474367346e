"""ops_log.py SOCKET: prints a gateway's operations log, one JSON object per line.

The gateway keeps entries in memory until they are read, so no file grows.
"""

from __future__ import annotations

import signal
import socket
import sys
import time
from contextlib import suppress


def follow(path: str) -> None:
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(path)
        # The gateway sends one endless JSON array, with an entry on each line.
        for line in connection.makefile(errors="replace"):
            if entry := line.strip("[,\n"):
                print(entry, flush=True)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    while True:
        # The socket is missing while the gateway starts.
        with suppress(OSError):
            follow(sys.argv[1])
        time.sleep(0.2)
