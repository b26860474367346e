"""rotate.py PERIODICITY MAX_BYTES: rotates the log files of a node's daemons, and makes each daemon reopen its log."""
import gzip
import shutil
import socket
import sys
import time
from contextlib import suppress
from pathlib import Path

LOGS = Path("/var/log/ceph")
KEPT = 7
HOURS = {"hourly": 1, "1h": 1, "daily": 24, "24h": 24, "1d": 24, "weekly": 7 * 24, "monthly": 30 * 24}


def reopen() -> None:
    for name in Path("/run/ceph").glob("*.asok"):
        # A socket may have outlived its daemon.
        with suppress(OSError), socket.socket(socket.AF_UNIX) as admin:
            admin.settimeout(5)
            admin.connect(str(name))
            admin.sendall(b'{"prefix":"log reopen"}\0')
            admin.recv(4)


def due(log: Path, period: int, limit: int) -> bool:
    """The stamp file has the time of the last rotation, or the time at which the log was first seen."""
    stamp = log.with_name(f".{log.name}.rotated")
    if not stamp.exists():
        stamp.touch()
    size = log.stat().st_size
    if size == 0 or not (0 < limit < size or time.time() - stamp.stat().st_mtime > period):
        return False
    stamp.touch()
    return True


def archive(moved: Path) -> None:
    def older(age: int) -> Path:
        return moved.with_suffix(f".{age}.gz")

    for age in range(KEPT - 1, 0, -1):
        if older(age).exists():
            older(age).replace(older(age + 1))
    with moved.open("rb") as source, gzip.open(older(1), "wb") as packed:
        shutil.copyfileobj(source, packed)
    moved.unlink()


def main(periodicity: str, limit: str) -> None:
    while True:
        for log in LOGS.glob("*.log"):
            moved = log.with_name(log.name + ".1")
            if not moved.exists() and due(log, HOURS[periodicity] * 3600, int(limit)):
                log.rename(moved)
        # This also finishes a rotation that was interrupted.
        if waiting := list(LOGS.glob("*.log.1")):
            reopen()
            for moved in waiting:
                archive(moved)
        time.sleep(15)


if __name__ == "__main__":
    main(*sys.argv[1:])
