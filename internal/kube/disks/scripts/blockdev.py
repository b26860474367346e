"""Reads facts about a node's block devices. Nothing here writes to one."""

from __future__ import annotations

import os
import re
import stat
import struct
import subprocess
import uuid
from dataclasses import dataclass, field
from pathlib import Path

MAGIC = b"bluestore block device\n"
# After the UUID as text, and the encoding's header.
LABEL_START = len(MAGIC) + 37 + 6
# Since Ceph 19, BlueStore keeps spare labels at these offsets.
SPARE_LABELS = [gib << 30 for gib in (1, 10, 100, 1000)]
# Reading one of these can hang on the very cluster that is being started.
VIRTUAL = re.compile(r"(rbd|nbd|zram|ram|drbd)\d")


@dataclass
class Label:
    """The parts of a BlueStore label that are no secret."""

    uuid: str
    fsid: str
    id: str
    complete: bool


@dataclass
class Device:
    path: str
    kernelName: str
    type: str
    size: int
    rotational: bool
    readOnly: bool
    links: list[str] = field(default_factory=list)
    # Two devices that share any of these are one disk.
    identities: list[str] = field(default_factory=list)
    partitions: list[str] = field(default_factory=list)
    holders: list[str] = field(default_factory=list)
    signatures: list[str] = field(default_factory=list)
    label: Label | None = None
    # Who else is using it through Kubernetes.
    claimedBy: str = ""
    # Why it cannot be read, or opened exclusively.
    error: str = ""

    def other_use(self) -> str:
        """What uses a device besides the OSD in its label, or nothing. Such a device must not be wiped."""
        # The kernel sometimes finds Atari partitions in an OSD's data. A real table shows among the signatures.
        signatures = [signature for signature in self.signatures if signature != "atari"]
        if self.claimedBy:
            return f"it is behind {self.claimedBy}"
        if self.holders:
            return "it is held by " + ", ".join(self.holders)
        if signatures:
            return "it has the signature " + ", ".join(signatures)
        return self.error

    def blank(self) -> bool:
        used = self.partitions or self.holders or self.signatures or self.label or self.claimedBy
        return not (used or self.error or self.readOnly or self.type == "virtual")


def read(path: Path) -> str:
    try:
        return path.read_text(errors="replace").strip()
    except OSError:
        return ""


def sysfs(number: int) -> Path:
    return Path(f"/sys/dev/block/{os.major(number)}:{os.minor(number)}").resolve()


def whole(node: Path) -> Path:
    return node.parent if (node / "partition").exists() else node


def names() -> dict[int, list[str]]:
    """Every path under /dev that leads to a block device, by device number, with real nodes first."""
    found: dict[int, list[str]] = {}
    for folder, subfolders, files in os.walk("/dev"):
        subfolders[:] = [s for s in subfolders if folder != "/dev" or s not in ("block", "char", "shm", "pts", "mqueue")]
        for path in (os.path.join(folder, name) for name in files):
            try:
                info = os.stat(path)
            except OSError:
                continue
            if stat.S_ISBLK(info.st_mode):
                found.setdefault(info.st_rdev, []).append(path)
    return {number: sorted(paths, key=lambda p: (os.path.islink(p), p.count("/"), p)) for number, paths in found.items()}


def type_of(node: Path) -> str:
    if VIRTUAL.match(whole(node).name):
        return "virtual"
    if (node / "dm").exists():
        return re.sub(r"\d+$", "", read(node / "dm/uuid").split("-")[0].lower()) or "dm"
    for prefix, kind in (("loop", "loop"), ("sr", "rom"), ("md", "raid"), ("zd", "zvol")):
        if re.match(prefix + r"\d", whole(node).name):
            return kind
    return "disk" if whole(node) == node else "part"


def identities_of(node: Path) -> list[str]:
    disk, part = whole(node), read(node / "partition")
    # Nodes that share a kernel, as in a test cluster, share its device numbers and files.
    kernel = read(Path("/proc/sys/kernel/random/boot_id"))
    found = [f"kernel:{kernel}:{read(disk / 'dev')}"]
    if backing := read(disk / "loop/backing_file"):
        found.append(f"file:{kernel}:{backing}:{read(disk / 'loop/offset')}")
    for name in ("wwid", "device/wwid", "serial"):
        value = read(disk / name)
        # Hypervisors hand out the same few serials, such as QM00001 or drive-scsi1, on every machine.
        if len(re.findall(r"\d", value)) >= 8 and not re.search(r"QEMU|QM0|drive-|^nvme\.1b36", value):
            found.append(f"serial:{value}:{read(disk / 'size')}")
    return [f"{identity}#{part}" for identity in found]


def list_devices() -> dict[int, Device]:
    """What the kernel says of each device that has a node in /dev and a medium. None is opened."""
    devices = {}
    for number, paths in names().items():
        node = sysfs(number)
        size = int(read(node / "size") or 0) * 512
        if size:
            devices[number] = Device(
                path=paths[0], links=paths[1:], kernelName=node.name, type=type_of(node), size=size,
                rotational=read(whole(node) / "queue/rotational") == "1", readOnly=read(node / "ro") == "1",
                identities=identities_of(node),
                partitions=sorted(p.parent.name for p in node.glob("*/partition")),
                holders=sorted({h.name for n in (node, whole(node)) for h in n.glob("holders/*")}),
            )
    return devices


def parse_label(block: bytes) -> Label | None:
    if not block.startswith(MAGIC):
        return None
    at = LABEL_START
    osd = str(uuid.UUID(bytes=block[at:at + 16]))
    at += 16 + 8 + 8  # then the size and the creation time

    def number() -> int:
        nonlocal at
        at += 4
        return int(struct.unpack_from("<I", block, at - 4)[0])

    def text() -> str:
        nonlocal at
        length = number()
        at += length
        return block[at - length:at].decode(errors="replace").strip()

    role = text()
    meta = dict((text(), text()) for _ in range(number()))
    return Label(osd, meta.get("ceph_fsid", ""), meta.get("whoami", ""), role == "main" and meta.get("ready") == "ready")


def read_label(path: str, offset: int = 0) -> Label | None:
    fd = os.open(path, os.O_RDONLY)
    try:
        # OSDs write past the page cache, which may hold what was here before.
        os.posix_fadvise(fd, offset, 1 << 21, os.POSIX_FADV_DONTNEED)
        return parse_label(os.pread(fd, 4096, offset))
    finally:
        os.close(fd)


def examine(device: Device) -> None:
    """Adds what only reading the device can tell."""
    if device.type in ("virtual", "rom"):
        return
    try:
        device.label = read_label(device.path)
        wipefs = ["wipefs", "--no-act", "--noheadings", "--output", "TYPE", device.path]
        device.signatures = sorted(set(subprocess.run(wipefs, check=True, capture_output=True, text=True, timeout=30).stdout.split()))
        if device.label:
            # Whatever else is found has been written to the disk too, and may be newer than the label.
            device.signatures = [signature for signature in device.signatures if signature != "ceph_bluestore"]
        elif not device.signatures and any(read_label(device.path, at) for at in SPARE_LABELS if at < device.size):
            device.signatures = ["spare BlueStore label"]
        # Only a blank device is tried: this would make a daemon that is opening its own disk fail.
        if device.blank():
            os.close(os.open(device.path, os.O_RDONLY | os.O_EXCL))
    except OSError as error:
        device.error = error.strerror or str(error)
    except (subprocess.SubprocessError, struct.error, ValueError) as error:
        device.error = f"its contents cannot be identified ({type(error).__name__})"


def inherit(devices: dict[int, Device]) -> None:
    """A partition is as taken as its disk. The kernel sometimes finds partitions in other data."""
    by_name = {device.kernelName: device for device in devices.values()}
    for disk in devices.values():
        foreign = [s for s in disk.signatures if s not in ("gpt", "dos", "PMBR")] + (["ceph_bluestore"] if disk.label else [])
        for part in (by_name[name] for name in disk.partitions if name in by_name):
            part.signatures += [f"{signature} on {disk.path}" for signature in foreign]
            part.claimedBy = part.claimedBy or disk.claimedBy
            part.error = part.error or disk.error
