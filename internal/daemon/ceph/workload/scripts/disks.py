"""Finds, formats and wipes a node's disks.

disks.py locate UUID HINT   prints the device that holds an OSD
disks.py provision          formats what $ROOKERY_REQUEST asks for, if anything, and reports every device
disks.py destroy            wipes the disks and directories of the cluster that $ROOKERY_REQUEST names
"""

from __future__ import annotations

import json
import os
import re
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

sys.path.insert(0, os.path.dirname(__file__))

import blockdev  # noqa: E402
import wipe  # noqa: E402
from discover import lock_node, report, scan  # noqa: E402

KEY = re.compile(r"A[Qg][A-D][A-Za-z0-9+/]{35,}={0,2}")


@dataclass
class Order:
    """A device to format, as the operator saw it when it decided."""

    path: str
    size: int
    identities: list[str]
    deviceClass: str
    # The UUID of a purged OSD that may be wiped off it first.
    former: str = ""


def locate(osd: str, hint: str) -> None:
    def holds(device: blockdev.Device) -> bool:
        with suppress(OSError, struct.error, ValueError):
            label = blockdev.read_label(device.path)
            return label is not None and label.uuid == osd and label.complete
        return False

    # A device with holders is one path of a multipath device, which is listed too.
    usable = [d for d in blockdev.list_devices().values() if d.type not in ("virtual", "rom") and not d.holders]
    found = [d.path for d in usable if d.path == hint and holds(d)] or [d.path for d in usable if holds(d)]
    if not found:
        sys.exit(f"no disk holds the OSD with UUID {osd}; attach its disk again")
    if len(found) > 1:
        sys.exit(f"{' and '.join(sorted(found))} all hold the OSD with UUID {osd}; detach the copies, or set up multipath")
    print(found[0])


def configure() -> None:
    """ceph-volume takes the cluster and its key from files only."""
    override = blockdev.read(Path("/etc/ceph/ceph.conf"))
    conf = f"{override}\n[global]\nfsid = {os.environ['ROOK_FSID']}\nmon_host = {os.environ['ROOK_CEPH_MON_HOST']}\n"
    os.environ["CEPH_CONF"] = "/tmp/ceph.conf"
    Path(os.environ["CEPH_CONF"]).write_text(conf)
    keyring = Path("/var/lib/ceph/bootstrap-osd/ceph.keyring")
    keyring.parent.mkdir(parents=True, exist_ok=True)
    keyring.write_bytes(Path("/rookery/keyring/keyring").read_bytes())


def prepare(order: Order, device: blockdev.Device) -> str:
    """Returns why the device could not be made an OSD, or nothing."""
    command = ["unshare", "--mount", "bash", f"{sys.path[0]}/prepare.sh", device.path, device.kernelName, order.deviceClass]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace", check=False)
    output = KEY.sub("[key]", result.stdout)
    print(output, flush=True)
    if result.returncode == 0:
        return ""
    # The cause is in the output of the last command before the rollback.
    lines = output.split("will rollback")[0].split("Running command: ")[-1].strip().splitlines()
    causes = [line for line in lines if "stderr:" in line][:3] or lines[-2:]
    return "ceph-volume failed: " + " ".join(line.replace("stderr:", "").strip()[:250] for line in causes)


def clear(order: Order, device: blockdev.Device) -> str:
    """Wipes a purged OSD, if the device still holds that and nothing else. Returns why it could not, or nothing."""
    label = device.label
    if label and (label.uuid, label.fsid) == (order.former, os.environ["ROOK_FSID"]) and replace(device, label=None).blank():
        try:
            wipe.device(device, label, wipe.Method())
        except OSError as error:
            return f"the former OSD cannot be wiped: {error}"
    return ""


def provision() -> None:
    request = json.loads(os.environ["ROOKERY_REQUEST"])
    volumes: dict[str, str] = request.get("volumes", {})
    orders = [Order(**order) for order in request.get("format", [])]

    lock_node()
    devices = scan(volumes)
    failures = {o.path: why for o in orders for d in devices if o.former and d.path == o.path and (why := clear(o, d))}
    if any(order.former for order in orders):
        devices = scan(volumes)
    if orders:
        configure()
        now = {d.path: d for d in devices}
        # A device that has changed since the operator decided is left alone; the report says what it is now.
        orders = [o for o in orders if (d := now.get(o.path)) and d.blank() and (d.size, d.identities) == (o.size, o.identities)]
        with ThreadPoolExecutor(max_workers=4) as workers:
            results = workers.map(lambda order: prepare(order, now[order.path]), orders)
            failures.update({order.path: why for order, why in zip(orders, results) if why})
        devices = scan(volumes)
        for device in devices:
            if device.blank() and any(order.path == device.path for order in orders):
                failures.setdefault(device.path, "ceph-volume left no OSD on it")
    report(devices, failures, {})


def destroy() -> None:
    request = json.loads(os.environ["ROOKERY_REQUEST"])
    method = wipe.Method(request["complete"], request["random"], request["passes"])
    lock_node()
    # A device with holders is one path of a multipath device, which is listed too.
    for device in (d for d in scan(request.get("volumes", {})) if not d.holders):
        # What cannot be read is not known to be this cluster's.
        label = device.label
        if label and label.fsid == request["fsid"]:
            try:
                wipe.device(device, label, method)
            except OSError as error:
                sys.exit(f"{device.path} cannot be wiped: {error}")
            print("wiped", device.path, flush=True)
    wipe.directories(Path("/rookery/data-dir"), request["fsid"], request["logs"])


if __name__ == "__main__":
    if sys.argv[1] == "locate":
        locate(*sys.argv[2:])
    elif sys.argv[1] == "destroy":
        destroy()
    else:
        provision()
