"""Describes the mon stores under /rookery/stores, and looks for daemons that still run. Nothing here changes a store.

$ROOKERY_SURVEY is JSON with the cluster's fsid, and with the devices of the OSDs that must not be running.
"""

from __future__ import annotations

import errno
import fcntl
import json
import os
import re
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path
from typing import TypedDict

STORES = Path("/rookery/stores")
OFFLINE = {**os.environ, "CEPH_CONF": os.devnull, "CEPH_ARGS": "--no-mon-config"}


class Store(TypedDict, total=False):
    id: str
    problem: str
    locked: bool
    epoch: int
    commit: int
    osds: list[int]
    mons: list[str]
    answering: dict[str, str]


def run(*command: str | Path) -> str:
    return subprocess.run(command, env=OFFLINE, check=True, capture_output=True, text=True, timeout=600).stdout


def is_locked(data: Path) -> bool:
    try:
        with (data / "store.db/LOCK").open("rb") as lock:
            fcntl.lockf(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return error.errno in (errno.EAGAIN, errno.EACCES)
    return False


def is_busy(device: str) -> bool:
    """A running OSD has its device open exclusively, and locked."""
    try:
        with open(os.open(device, os.O_RDONLY | os.O_EXCL), "rb") as opened:
            fcntl.lockf(opened, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return error.errno in (errno.EBUSY, errno.EAGAIN, errno.EACCES)
    return False


def answers(host: str, port: int) -> bool:
    try:
        with socket.create_connection((host, port), timeout=2) as connection:
            return connection.recv(6) == b"ceph v"
    except OSError:
        return False


def copy_or_link(source: str, target: str) -> None:
    """RocksDB writes to a store that it opens, but never changes a table, and the tables are most of a store."""
    if source.endswith(".sst"):
        os.symlink(source, target)
    else:
        shutil.copyfile(source, target)


def read_maps(data: Path, fsid: str) -> Store | None:
    """Returns None for a store of another cluster."""
    with tempfile.TemporaryDirectory() as folder:
        copy, out = Path(folder, "store"), Path(folder, "map")
        shutil.copytree(data, copy, copy_function=copy_or_link)
        run("ceph-monstore-tool", copy, "get", "monmap", "--", "--out", out)
        mon_map = run("monmaptool", "--print", out)
        if f"fsid {fsid}" not in mon_map.splitlines():
            return None
        run("ceph-monstore-tool", copy, "get", "osdmap", "--", "--out", out)
        osd_map = json.loads(run("osdmaptool", "--dump", "json", out))
        commit = run("ceph-monstore-tool", copy, "show-versions", "--", "--map-type", "paxos").split()[-1]

    members = re.findall(r"^\d+: \[?v\d:\[?([0-9a-f:.]+?)\]?:(\d+)/\S* mon\.([^;\s]+)", mon_map, re.MULTILINE)
    return Store(
        epoch=osd_map["epoch"], commit=int(commit), osds=[osd["osd"] for osd in osd_map["osds"] if osd["in"]],
        mons=[name for _, _, name in members],
        answering={name: host for host, port, name in members if answers(host, int(port))},
    )


def describe(data: Path, fsid: str) -> Store | None:
    marker = data / "cluster_fsid"
    if not (data / "store.db").exists() or (data / "never_started").exists():
        return None
    if marker.exists() and marker.read_text(errors="replace").strip() not in ("", fsid):
        return None
    try:
        store = read_maps(data, fsid)
    except (OSError, ValueError, subprocess.SubprocessError):
        store = Store(problem="Ceph's tools cannot read its maps")
    if store is not None:
        store["id"], store["locked"] = data.parent.name.removeprefix("mon-"), is_locked(data)
    return store


def main() -> None:
    request = json.loads(os.environ["ROOKERY_SURVEY"])
    folders = sorted(STORES.glob("mon-*"))
    print(json.dumps({
        "ids": [folder.name.removeprefix("mon-") for folder in folders],
        "stores": [store for folder in folders if (store := describe(folder / "data", request["fsid"]))],
        "busy": [device for device in request["devices"] or [] if is_busy(device)],
    }))


if __name__ == "__main__":
    main()
