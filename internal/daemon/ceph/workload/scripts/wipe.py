"""Destroys data. Every function checks whose it is first, and can be run again after an interruption."""

from __future__ import annotations

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import blockdev

BLOCK = 4096
CHUNK = 4 << 20
# The label, BlueFS's superblock and the start of its log.
HEAD = 64 << 20


@dataclass
class Method:
    complete: bool = False
    random: bool = False
    passes: int = 1


def fill(fd: int, start: int, end: int, random: bool = False) -> None:
    while start < end:
        length = min(CHUNK, end - start)
        start += os.pwrite(fd, os.urandom(length) if random else bytes(length), start)
    os.fsync(fd)


def device(target: blockdev.Device, expected: blockdev.Label, method: Method) -> None:
    """The exclusive open fails while an OSD or anything else uses the device."""
    if use := target.other_use():
        raise OSError(f"{use} besides its BlueStore label; remove whichever of the two is out of date")
    fd = os.open(target.path, os.O_RDWR | os.O_EXCL)
    try:
        os.posix_fadvise(fd, 0, 1 << 21, os.POSIX_FADV_DONTNEED)
        if blockdev.parse_label(os.pread(fd, BLOCK, 0)) != expected:
            raise OSError("it changed while it was being examined")
        for _ in range(method.passes):
            fill(fd, BLOCK, target.size if method.complete else min(HEAD, target.size), method.random)
        # Random bytes could pass for a signature.
        fill(fd, BLOCK, min(HEAD, target.size))
        for offset in blockdev.SPARE_LABELS:
            fill(fd, offset, min(offset + BLOCK, target.size))
        # The label goes last: it is how the next attempt would know the disk.
        fill(fd, 0, BLOCK)
    finally:
        os.close(fd)


def directories(data_dir: Path, fsid: str, logs: str) -> None:
    """Removes one cluster's mon stores, with their backups, and its logs."""
    for note in data_dir.glob("mon-*/data/cluster_fsid"):
        if blockdev.read(note) != fsid:
            continue
        data, home = note.parent, note.parent.parent
        for entry in [*data.iterdir(), *home.glob("backup-*")]:
            if entry.is_dir() and not entry.is_symlink():
                shutil.rmtree(entry)
            elif entry != note:
                entry.unlink()
        shutil.rmtree(data)
        if not any(home.iterdir()):
            home.rmdir()
        print("removed", home.name)
    for kind in ("log", "crash"):
        if (data_dir / logs / kind).is_dir():
            shutil.rmtree(data_dir / logs / kind)
    if (data_dir / logs).is_dir() and not any((data_dir / logs).iterdir()):
        (data_dir / logs).rmdir()
