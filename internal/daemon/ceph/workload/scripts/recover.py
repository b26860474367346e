"""Reads a stopped OSD, or builds the store of a recovered cluster's first mon. The output is JSON, and has keys.

recover.py read OSD_DIR      prints the OSD's key and describes its newest OSD map
recover.py rebuild OSD_DIR   builds the store from the OSD's maps
recover.py adopt STORE       builds the store from a copy of another store

A new store is completed by a mon that listens on the pod's loopback address only, and needs no key. No daemon or
client can therefore see the store before its users and filesystems are back.
"""

from __future__ import annotations

import contextlib
import fcntl
import importlib
import json
import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypedDict

INPUT = Path("/rookery/input/input.json")
MON = Path("/rookery/mon")
LOOPBACK = "[v2:127.0.0.1:3300]"
NO_AUTH = {f"auth_{who}_required": "none" for who in ("cluster", "service", "client")}
KEY = re.compile(r"A[Qg][A-D][A-Za-z0-9+/]{35,}={0,2}")
# 2020-01-01. Seconds since then fit into an MDS's 31-bit incarnation until 2088.
EPOCH_ORIGIN = 1577836800


class Filesystem(TypedDict, total=False):
    id: int
    firstDataPool: str
    joinable: bool


class Input(TypedDict):
    """The fields after "address" are for a rebuild only."""

    fsid: str
    id: str
    address: str
    ciphers: str
    identity: str
    users: str
    osdKeys: dict[str, str]
    diskKeys: dict[str, str]
    filesystems: dict[str, Filesystem]


def run(*command: str | Path, judge_by_output: bool = False) -> str:
    offline = {**os.environ, "CEPH_CONF": os.devnull, "CEPH_ARGS": "--no-mon-config --log-file="}
    done = subprocess.run(command, env=offline, capture_output=True, text=True, errors="replace", check=False)
    succeeded = done.stdout.rstrip().endswith("}") if judge_by_output else done.returncode == 0
    if not succeeded:
        lines = KEY.sub("[key]", done.stderr or done.stdout).strip().splitlines()
        sys.exit("\n".join([*lines[-20:-1], f"{command[0]} has failed: {''.join(lines[-1:])}"]))
    return done.stdout


def on_osd(osd: str, operation: str, *args: str | Path) -> str:
    # After dump-super, the tool exits with the size of the superblock.
    return run("ceph-objectstore-tool", "--no-mon-config", "--data-path", osd, "--op", operation, *args,
               judge_by_output=operation == "dump-super")


def read(osd: str, scratch: Path) -> dict[str, object]:
    superblock = json.loads(on_osd(osd, "dump-super"))
    # Before Ceph 19 the superblock has the newest epoch, and since then the ranges of epochs, as [FIRST~COUNT,...].
    ranges = re.findall(r"(\d+)~(\d+)", str(superblock.get("maps")))
    epoch = max([superblock.get("newest_map", 0), *(int(first) + int(count) - 1 for first, count in ranges)])
    members = []
    if epoch > 0:
        on_osd(osd, "get-osdmap", "--epoch", str(epoch), "--file", scratch / "map")
        members = json.loads(run("osdmaptool", "--dump", "json", scratch / "map"))["osds"]
    return {
        "id": superblock["whoami"], "epoch": epoch, "key": KEY.findall(Path(osd, "keyring").read_text())[0],
        "osds": [member["osd"] for member in members if member["in"]],
    }


class Mon:
    """Sends commands to the mon that completes a store."""

    def __init__(self) -> None:
        settings = {"mon_host": LOOPBACK, "keyring": os.devnull, "client_mount_timeout": "300", **NO_AUTH}
        self.rados = importlib.import_module("rados").Rados(conffile=os.devnull, conf=settings)
        self.rados.connect()

    def __call__(self, prefix: str, text: str = "", **args: object) -> Any:
        command = json.dumps({"prefix": prefix, "format": "json", **args})
        code, output, message = self.rados.mon_command(command, text.encode())
        if code != 0:
            sys.exit(KEY.sub("[key]", f"ceph {prefix} has failed on the new mon store: {message}"))
        return json.loads(re.sub(rb":-?(inf|nan)\b", b":null", output)) if output.strip() else None


@contextlib.contextmanager
def running_mon(store: Path, name: str, *flags: str) -> Iterator[Mon]:
    with subprocess.Popen([
        "ceph-mon", "--foreground", "--id", name, "--mon-data", store, "--conf", os.devnull, "--no-mon-config",
        "--log-file=", "--admin-socket=", "--mon-cluster-log-to-file=false", "--log-to-stderr=false",
        "--public-addr", "127.0.0.1:3300", "--mon-data-avail-crit=0", "--paxos-propose-interval=0",
        "--paxos-min-wait=0", *(f"--{option}={value}" for option, value in NO_AUTH.items()), *flags,
    ], stdout=sys.stderr) as process:
        try:
            mon = Mon()
            yield mon
            mon.rados.shutdown()
        finally:
            process.terminate()


def set_only_member(store: Path, name: str, address: str, scratch: Path) -> None:
    """Keeps the rest of the mon map, such as its features and its ciphers."""
    path, on_store = scratch / "monmap", ("ceph-mon", "--id", name, "--mon-data", store)
    run(*on_store, "--extract-monmap", path)
    members = re.findall(r"^\d+: \S+ mon\.([^;\s]+)", run("monmaptool", "--print", path), re.MULTILINE)
    # A map must always have a member, and cannot have a name or an address twice.
    run("monmaptool", "--addv", "placeholder", "[v2:127.0.0.2:3300]", *(f"--rm={old}" for old in members), path)
    run("monmaptool", "--addv", name, address, "--rm=placeholder", path)
    run(*on_store, "--inject-monmap", path)


def copy_store(source: Path, store: Path) -> None:
    with (source / "store.db/LOCK").open("rb") as lock:
        try:
            fcntl.lockf(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError:
            sys.exit("a mon of the old cluster has the store open; stop that mon")
        run("cp", "-aT", source, store)


def store_from_osd(osd: str, store: Path, given: Input, scratch: Path) -> None:
    store.mkdir()
    # The first run records 1 as the oldest epoch, whatever the OSD has. The second run corrects that.
    for _ in range(2):
        on_osd(osd, "update-mon-db", "--mon-store-path", store)
    ciphers = ["--auth-allowed-ciphers", given["ciphers"]] if given["ciphers"] else []
    run("monmaptool", "--create", "--enable-all-features", "--fsid", given["fsid"], "--addv", given["id"], LOOPBACK,
        *ciphers, scratch / "first")
    (scratch / "keyring").write_text(given["identity"])
    run("ceph-monstore-tool", store, "rebuild", "--", "--keyring", scratch / "keyring", "--monmap", scratch / "first")


def restore_keys(mon: Mon, given: Input) -> None:
    # A disk may have a purged OSD whose id has been given out again, so the keys are matched by UUID.
    osds = "".join(
        f'[osd.{osd["osd"]}]\nkey = {given["osdKeys"][osd["uuid"]]}\n'
        'caps mon = "allow profile osd"\ncaps mgr = "allow profile osd"\ncaps osd = "allow *"\n'
        for osd in mon("osd dump")["osds"] if osd["uuid"] in given["osdKeys"]
    )
    mon("auth import", given["users"] + osds)
    for uuid, key in given["diskKeys"].items():
        mon("config-key set", key, key=f"dm-crypt/osd/{uuid}/luks")


def restore_filesystems(mon: Mon, wanted: dict[str, Filesystem]) -> None:
    """Each pool's tags, which are in the OSD map, name its filesystem."""
    pools = mon("osd dump")["pools"]

    def tagged(role: str) -> list[tuple[str, str]]:
        tags = ((pool["pool_name"], pool["application_metadata"].get("cephfs", {})) for pool in pools)
        return [(pool, tag[role]) for pool, tag in tags if role in tag]

    erasure_coded = {pool["pool_name"] for pool in pools if pool["erasure_code_profile"]}
    # The filesystems whose ids are known come first, so that no other filesystem takes one of those ids.
    for metadata, name in sorted(tagged("metadata"), key=lambda entry: "id" not in wanted.get(entry[1], {})):
        spec = wanted.get(name, {})
        data = sorted((pool for pool, owner in tagged("data") if owner == name),
                      key=lambda pool: (pool != spec.get("firstDataPool"), pool in erasure_coded))
        if not data:
            continue
        known_id: dict[str, Any] = {"fscid": spec["id"]} if "id" in spec else {}
        mon("fs new", fs_name=name, metadata=metadata, data=data[0], force=True, recover=True, **known_id)
        for pool in data[1:]:
            # Ceph refuses a pool that has the tag, and sets the tag again.
            mon("osd pool application rm", pool=pool, app="cephfs", key="data")
            mon("fs add_data_pool", fs_name=name, pool=pool)
        if spec.get("joinable"):
            mon("fs set", fs_name=name, var="joinable", val="true")


def advance_fs_map(store: Path, scratch: Path) -> None:
    """Gives the filesystem map an epoch that no earlier mon of the cluster has reached.

    An MDS numbers its requests from 1, and signs them with the epoch in which it got its rank. If an earlier MDS had
    the same epoch, an OSD takes a new write for a repeat, and acknowledges it without writing. That damages the
    journal. Ceph has no command to set the epoch, so the map is stored again under the new number.
    """
    value, epoch = scratch / "value", int(time.time()) - EPOCH_ORIGIN

    def get(key: str) -> bytes:
        run("ceph-kvstore-tool", "rocksdb", store / "store.db", "get", "mdsmap", key, "out", value)
        return value.read_bytes()

    def put(key: str, content: bytes) -> None:
        value.write_bytes(content)
        run("ceph-kvstore-tool", "rocksdb", store / "store.db", "set", "mdsmap", key, "in", value)

    (last,) = struct.unpack("<Q", get("last_committed"))
    encoded = bytearray(get(str(last)))
    # The epoch follows the encoding's header of 6 bytes.
    if struct.unpack_from("<I", encoded, 6) != (last,) or epoch <= last:
        sys.exit("the epoch of the filesystem map cannot be raised; check the node's clock")
    struct.pack_into("<I", encoded, 6, epoch)
    put(str(epoch), bytes(encoded))
    for key in ("first_committed", "last_committed"):
        put(key, struct.pack("<Q", epoch))


def build(method: str, source: str, scratch: Path) -> dict[str, object]:
    given: Input = json.loads(INPUT.read_text())
    store, data = MON / "new", MON / "data"
    if (data / "store.db").exists() and not (data / "never_started").exists():
        sys.exit(f"the node already has a store of mon.{given['id']}; ask for a new plan")
    for earlier in (data / "store.db", data, store):
        shutil.rmtree(earlier, ignore_errors=True)

    if method == "adopt":
        copy_store(Path(source), store)
        set_only_member(store, given["id"], LOOPBACK, scratch)
    else:
        store_from_osd(source, store, given, scratch)

    # The OSDs remember requests by their clients' global ids, so no id that a lost mon gave out may be used again.
    with running_mon(store, given["id"], f"--mon-globalid-prealloc={int(time.time() * 1000)}") as mon:
        mon("fs dump")  # returns once the first filesystem map is stored
        if mon("mon dump")["fsid"] != given["fsid"]:
            sys.exit("the store belongs to another cluster")
        if method == "rebuild":
            restore_keys(mon, given)
            restore_filesystems(mon, given["filesystems"])
        keys = {user["entity"]: user["key"] for user in mon("auth ls")["auth_dump"]}
    # Ceph lists the mons' key only once it has been rotated. Until then, any key works that all mons share.
    found = {"adminKey": keys.get("client.admin", ""), "monKey": keys.get("mon.", mon_key_in(store))}
    if not found["adminKey"]:
        sys.exit("the store has no key for client.admin")

    if method == "rebuild":
        advance_fs_map(store, scratch)
    set_only_member(store, given["id"], given["address"], scratch)
    (store / "cluster_fsid").write_text(given["fsid"] + "\n")
    (store / "never_started").touch()
    run("sync", "-f", store)
    store.rename(data)
    run("sync", "-f", data)
    return dict(found)


def mon_key_in(store: Path) -> str:
    with contextlib.suppress(OSError, IndexError):
        return str(KEY.findall((store / "keyring").read_text().split("[mon.]")[1])[0])
    return ""


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        step, subject = sys.argv[1:]
        print(json.dumps(read(subject, Path(folder)) if step == "read" else build(step, subject, Path(folder))))
