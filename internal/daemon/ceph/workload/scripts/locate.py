"""Reads BlueStore labels when an OSD starts. Nothing here writes to a device.

locate.py UUID HINT   prints the device that contains an OSD, looking at the path HINT first
locate.py grown       succeeds if one of the pod's PVCs is larger than its label says
"""

from __future__ import annotations

import glob
import io
import os
import re
import stat
import struct
import sys
import uuid
from pathlib import Path
from typing import NamedTuple

MAGIC = b"bluestore block device\n"
# The skipped bytes are the UUID as a line of text, the encoding's header, and the creation time.
HEADER = struct.Struct(f"<{len(MAGIC)}s37x6x16sQ8x")
PVC_PREFIX = "/dev/rookery-"
# Reading these devices can hang, for example on the very cluster that is starting.
NEVER_READ = re.compile(r"(rbd|nbd|zram|ram|drbd|sr)\d")


class Label(NamedTuple):
    uuid: str
    size: int
    complete: bool


def read_label(path: str) -> Label | None:
    """Returns None if the device cannot be read or has no intact label."""

    def number() -> int:
        return int(struct.unpack("<I", block.read(4))[0])

    def text() -> bytes:
        length = number()
        return bytes(struct.unpack(f"{length}s", block.read(length))[0]).strip()

    try:
        with open(path, "rb", buffering=0) as device:
            # OSDs bypass the page cache, so the cache may be out of date.
            os.posix_fadvise(device.fileno(), 0, 1 << 21, os.POSIX_FADV_DONTNEED)
            block = io.BytesIO(device.read(4096))
        magic, osd, size = HEADER.unpack(block.read(HEADER.size))
        if magic != MAGIC:
            return None
        role = text()
        meta = dict((text(), text()) for _ in range(number()))
    except (OSError, struct.error):
        return None
    return Label(str(uuid.UUID(bytes=osd)), size, role == b"main" and meta.get(b"ready") == b"ready")


def device_number(path: str) -> int:
    """Returns 0 unless the path is a block device that may be read, and is not a link."""
    try:
        info = os.lstat(path)
    except OSError:
        return 0
    if not stat.S_ISBLK(info.st_mode):
        return 0
    folder = Path(f"/sys/dev/block/{os.major(info.st_rdev)}:{os.minor(info.st_rdev)}").resolve()
    whole = folder.parent if (folder / "partition").exists() else folder
    # A device with holders is one path of a multipath device, which has its own node.
    skip = NEVER_READ.match(whole.name) or any(folder.glob("holders/*")) or any(whole.glob("holders/*"))
    return 0 if skip and not path.startswith(PVC_PREFIX) else info.st_rdev


def locate(osd: str, hint: str) -> str:
    def contains_osd(path: str) -> bool:
        label = read_label(path)
        return label is not None and label.uuid == osd and label.complete

    if device_number(hint) and contains_osd(hint):
        return hint
    paths = (os.path.join(folder, name) for folder, _, names in os.walk("/dev") for name in names)
    # Of the nodes for one device, the one with the shortest path wins.
    devices = {device_number(path): path for path in sorted(paths, key=len, reverse=True)}
    found = sorted(path for number, path in devices.items() if number and contains_osd(path))
    if not found:
        sys.exit(f"no disk contains the OSD with UUID {osd}; attach its disk again")
    if len(found) > 1:
        sys.exit(f"{' and '.join(found)} all contain the OSD with UUID {osd}; detach the copies, or set up multipath")
    return found[0]


def has_grown(path: str) -> bool:
    label = read_label(path)
    with open(path, "rb") as device:
        # BlueStore rounds the size down.
        return label is not None and device.seek(0, os.SEEK_END) - label.size > 1 << 24


if __name__ == "__main__":
    if sys.argv[1] == "grown":
        sys.exit(not any(has_grown(path) for path in glob.glob(PVC_PREFIX + "*")))
    print(locate(*sys.argv[1:]))
