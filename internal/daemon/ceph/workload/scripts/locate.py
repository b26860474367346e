"""Reads BlueStore labels when an OSD starts. Nothing here writes to a device.

locate.py UUID HINT   prints the device that contains an OSD, looking at the path HINT first
locate.py grown       succeeds if one of the pod's PVCs is larger than its label says
locate.py lvm         prints the physical volumes, one on each line
"""

from __future__ import annotations

import contextlib
import glob
import io
import os
import re
import select
import signal
import stat
import struct
import sys
import time
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

MAGIC = b"bluestore block device\n"
# The skipped bytes are the UUID as a line of text, the encoding's header, and the creation time.
HEADER = struct.Struct(f"<{len(MAGIC)}s37x6x16sQ8x")
PVC_PREFIX = "/dev/rookery-"
# Reading these devices can hang, for example on the very cluster that is starting.
NEVER_READ = re.compile(r"(rbd|nbd|zram|ram|drbd|sr|ublkb)\d")
# The backing file of a loop device that belongs to a pod's volume.
POD_FILE = re.compile(r"/volumeDevices/|/pods/[^/]+/volumes/|/globalmount/")
BLOCK = Path("/sys/class/block")
PARTITION = r"part\d+-"
TIMEOUT = 30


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


def attribute(path: Path) -> str:
    try:
        return path.read_text(errors="replace").strip()
    except OSError:
        return ""


def whole(folder: Path) -> Path:
    return folder.parent if (folder / "partition").exists() else folder


def can_hang(folder: Path) -> bool:
    """Tells whether a device in sysfs is, or rests on, a virtual device, a pod's volume or a suspended mapping."""
    disk = whole(folder)
    file = attribute(disk / "loop/backing_file")
    if NEVER_READ.match(disk.name) or POD_FILE.search(file) or attribute(disk / "dm/suspended") == "1":
        return True
    below = list(disk.glob("slaves/*"))
    if os.path.dirname(file) == "/dev" and os.path.basename(file) != disk.name:
        below.append(BLOCK / os.path.basename(file))
    return any(can_hang(device.resolve()) for device in below)


def may_read(folder: Path, own_holders: str) -> bool:
    # A holder, such as a multipath device, has its own node and may show the same label. A partition does not.
    holders = [*folder.glob("holders/*"), *whole(folder).glob("holders/*")]
    return all(re.match(own_holders, attribute(holder / "dm/uuid")) for holder in holders) and not can_hang(folder)


def device_number(path: str, own_holders: str = PARTITION) -> int:
    """Returns 0 unless the path is a block device that may be read, and is not a link."""
    try:
        info = os.lstat(path)
    except OSError:
        return 0
    folder = Path(f"/sys/dev/block/{os.major(info.st_rdev)}:{os.minor(info.st_rdev)}")
    return info.st_rdev if stat.S_ISBLK(info.st_mode) and may_read(folder.resolve(), own_holders) else 0


def readable_devices(own_holders: str = PARTITION) -> list[str]:
    paths = (os.path.join(folder, name) for folder, _, names in os.walk("/dev") for name in names)
    # Of the nodes for one device, the one with the shortest path wins.
    devices = {device_number(path, own_holders): path for path in sorted(paths, key=len, reverse=True)}
    return [path for number, path in devices.items() if number]


def search(wanted: Callable[[str], bool], paths: list[str]) -> tuple[list[str], list[str]]:
    """Returns the paths that are wanted, and the paths that gave no answer in time.

    Each device is read by a child that nothing waits for, because a process that waits for a device cannot be killed.
    """
    children: dict[int, tuple[str, int]] = {}
    answers = select.poll()
    # The kernel then removes the children that have ended.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    for path in paths:
        reader, writer = os.pipe()
        child = os.fork()
        if child == 0:
            try:
                # The shell waits until every process has closed this program's output.
                os.closerange(1, 3)
                os.write(writer, b"y" if wanted(path) else b"n")
            finally:
                os._exit(0)
        os.close(writer)
        children[reader] = path, child
        answers.register(reader, select.POLLIN)
    found, deadline = [], time.monotonic() + TIMEOUT
    while children and (ready := answers.poll(max(0, deadline - time.monotonic()) * 1000)):
        for reader, _ in ready:
            path, _ = children.pop(reader)
            answers.unregister(reader)
            if os.read(reader, 1) == b"y":
                found.append(path)
    for _, child in children.values():
        with contextlib.suppress(ProcessLookupError):
            os.kill(child, signal.SIGKILL)
    return sorted(found), sorted(path for path, _ in children.values())


def locate(osd: str, hint: str) -> str:
    def contains_osd(path: str) -> bool:
        label = read_label(path)
        return label is not None and label.uuid == osd and label.complete

    # A privileged container also has the node's own names for a PVC, which the ceph user may not open.
    on_pvc = hint.startswith(PVC_PREFIX)
    hint = hint if on_pvc else os.path.realpath(hint)
    found, silent = search(contains_osd, [hint] if on_pvc or device_number(hint) else [])
    if not found and not on_pvc:
        found, others = search(contains_osd, [path for path in readable_devices() if path not in silent])
        silent += others
    if not found and silent:
        sys.exit(f"the OSD with UUID {osd} was not found, and {', '.join(silent)} gave no answer within {TIMEOUT} "
                 "seconds; look for disk errors in the kernel's log")
    if not found and on_pvc:
        sys.exit(f"the PVC at {hint} does not contain the OSD with UUID {osd}; check which volume the PVC is bound to")
    if not found:
        sys.exit(f"no disk contains the OSD with UUID {osd}; attach its disk again")
    if len(found) > 1:
        sys.exit(f"{' and '.join(found)} all contain the OSD with UUID {osd}; detach the copies, or set up multipath")
    return found[0]


def is_physical_volume(path: str) -> bool:
    with open(path, "rb", buffering=0) as device:
        os.posix_fadvise(device.fileno(), 0, 1 << 21, os.POSIX_FADV_DONTNEED)
        # LVM's label starts one of the first four sectors.
        return any(device.read(512).startswith(b"LABELONE") for _ in range(4))


def has_grown(path: str) -> bool:
    label = read_label(path)
    with open(path, "rb") as device:
        # BlueStore rounds the size down.
        return label is not None and device.seek(0, os.SEEK_END) - label.size > 1 << 24


if __name__ == "__main__":
    if sys.argv[1] == "grown":
        sys.exit(not any(has_grown(path) for path in glob.glob(PVC_PREFIX + "*")))
    if sys.argv[1] == "lvm":
        print("\n".join(search(is_physical_volume, readable_devices(PARTITION + "|LVM-"))[0]))
    else:
        print(locate(*sys.argv[1:]))
