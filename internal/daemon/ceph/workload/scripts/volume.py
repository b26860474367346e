"""Handles the block volumes that a pod was given for an OSD.

volume.py scan     reports what is on them
volume.py format   makes them the OSD $ROOK_OSD_UUID, unless they hold anything else
volume.py grown    succeeds if one is larger than the OSD knows
"""
from __future__ import annotations

import os
import re
import struct
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, os.path.dirname(__file__))
import blockdev  # noqa: E402
import wipe  # noqa: E402
from discover import report  # noqa: E402

PREFIX = "/dev/rookery-"
LINKS = {"data": "block", "metadata": "block.db", "wal": "block.wal"}


def volumes() -> list[blockdev.Device]:
    found = [device for device in blockdev.list_devices().values() if device.path.startswith(PREFIX)]
    for device in found:
        # Whatever backs it, it was handed over for this.
        device.type = "disk"
    return sorted(found, key=lambda device: device.path)


def scan() -> list[blockdev.Device]:
    found = volumes()
    for device in found:
        blockdev.examine(device)
    return found


def make() -> None:
    osd, number = os.environ["ROOK_OSD_UUID"], os.environ["ROOK_OSD_ID"]
    devices = scan()
    if any(d.label and d.label.uuid == osd and d.label.complete for d in devices):
        return
    if taken := [d.path for d in devices if not d.blank() and not (d.label and d.label.uuid == osd)]:
        sys.exit(f"the {taken[0].removeprefix(PREFIX)} volume is no longer blank")
    data = Path(f"/var/lib/ceph/osd/ceph-{number}")
    data.mkdir(parents=True)
    for device in devices:
        if device.label:
            # An earlier attempt got this far.
            wipe.device(device, device.label, wipe.Method())
        (data / LINKS[device.path.removeprefix(PREFIX)]).symlink_to(device.path)
    keyring = "/rookery/keyring/keyring"
    key = re.findall(r"key = (\S+)", Path(keyring).read_text())[0]
    command = ["ceph-osd", "--mkfs", "--id", number, "--osd-uuid", osd, "--osd-data", str(data), "--osd-objectstore", "bluestore", "--keyring", keyring,
               "--keyfile", "-", "--fsid", os.environ["ROOK_FSID"], "--mon-host", os.environ["ROOK_CEPH_MON_HOST"], "--log-file", ""]
    result = subprocess.run(command, input=key, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace", check=False)
    if result.returncode:
        sys.exit(result.stdout.replace(key, "[key]").strip() or f"ceph-osd exited with {result.returncode}")


def grown(device: blockdev.Device) -> bool:
    with open(device.path, "rb") as volume:
        known = int(struct.unpack_from("<Q", volume.read(4096), blockdev.LABEL_START + 16)[0])
    # BlueStore rounds the size down.
    return device.size - known > 1 << 24


if __name__ == "__main__":
    if sys.argv[1] == "scan":
        report(scan(), {}, {})
    elif sys.argv[1] == "format":
        make()
    else:
        sys.exit(not any(grown(device) for device in volumes()))
