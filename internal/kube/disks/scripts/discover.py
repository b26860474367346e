"""Reports a node's block devices, and the files that $ROOKERY_REQUEST names. Nothing here writes to either."""
from __future__ import annotations

import fcntl
import glob
import json
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

sys.path.insert(0, os.path.dirname(__file__))
import blockdev  # noqa: E402

HOST = "/rookery/host"


@contextmanager
def on_node() -> Iterator[None]:
    """Links must be followed as the node would follow them."""
    home = os.open("/", os.O_RDONLY)
    os.chroot(HOST)
    try:
        yield
    finally:
        os.fchdir(home)
        os.chroot(".")
        os.close(home)


def claims(volumes: dict[str, str]) -> dict[int, str]:
    """The devices that PersistentVolumes point at, or that the kubelet has handed to pods, by device number."""
    owners = {}
    for line in Path("/proc/self/mountinfo").read_text(errors="replace").splitlines():
        target = line.split()[4]
        if target.startswith(HOST + "/") and "/volumeDevices/" in target:
            owners[target[len(HOST):]] = "a pod's block volume"
    owners.update({path: f"the PersistentVolume {name}" for path, name in volumes.items()})

    found = {}
    # The kubelet pins a block volume with a loop device, which shows the same bytes.
    for backing in Path("/sys/block").glob("loop*/loop/backing_file"):
        if "/volumeDevices/" in blockdev.read(backing):
            major, minor = blockdev.read(backing.parent.parent / "dev").split(":")
            found[os.makedev(int(major), int(minor))] = "a pod's block volume"

    with on_node():
        for path, owner in owners.items():
            with suppress(FileNotFoundError, NotADirectoryError):
                info = os.stat(path)
                if stat.S_ISBLK(info.st_mode):
                    found[info.st_rdev] = owner
    return found


def scan(volumes: dict[str, str]) -> list[blockdev.Device]:
    devices = blockdev.list_devices()
    for number, owner in claims(volumes).items():
        if number in devices:
            devices[number].claimedBy = owner
    for device in devices.values():
        blockdev.examine(device)
    blockdev.inherit(devices)
    return sorted(devices.values(), key=lambda d: d.path)


def lock_node() -> None:
    """One Job at a time on a node, whichever cluster it belongs to. All of them mount the same /dev."""
    fcntl.flock(os.open("/dev", os.O_RDONLY), fcntl.LOCK_EX)


def report(devices: list[blockdev.Device], failures: dict[str, str], files: dict[str, str]) -> None:
    print("ROOKERY-REPORT", json.dumps({"devices": [asdict(d) for d in devices], "failures": failures, "files": files}))


def main() -> None:
    request = json.loads(os.environ["ROOKERY_REQUEST"])
    lock_node()
    with on_node():
        names = glob.glob(os.path.join(glob.escape(request["folder"]), request["files"])) if "files" in request else []
        files = {name: Path(name).read_bytes().decode(errors="replace") for name in names}
    report(scan(request.get("volumes", {})), {}, files)


if __name__ == "__main__":
    main()
