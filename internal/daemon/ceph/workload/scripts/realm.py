"""realm.py ensure|remove: creates, updates or removes the realm, zone group and zone with an object store's name.

Every step reads before it writes, so the script can be interrupted at any point and run again.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
from typing import Any, NoReturn, TypedDict


class Placement(TypedDict):
    """Each pool is NAME or NAME:NAMESPACE."""

    name: str
    index: str
    extra: str
    classes: dict[str, str]


class Request(TypedDict):
    name: str
    operator: str
    defaultRealm: bool
    # The pool for the zone's records; empty if the store has its own pools.
    sharedPool: str
    defaultPlacement: str
    placements: list[Placement]


# Ceph's documents are passed back whole, with fields that differ between releases.
Document = dict[str, Any]

REQUEST: Request = json.loads(os.environ["ROOKERY_REQUEST"])
NAME = REQUEST["name"]
CEPH_ID, MON_HOST = os.environ["ROOK_CEPH_ID"], os.environ["ROOK_CEPH_MON_HOST"]
CONNECTION = ["--id", CEPH_ID, "--keyring", "/rookery/keyring/keyring", "--mon-host", MON_HOST]
ENOENT = 2
# The operator knows this exit code.
NOT_EMPTY = 66


def fail(message: str, code: int = 1) -> NoReturn:
    with open("/rookery/termination-log", "w") as log:
        log.write(message)
    print(message, file=sys.stderr)
    sys.exit(code)


def run(tool: str, *args: str, stdin: Document | None = None, optional: bool = False) -> str | None:
    """Returns None if an optional object does not exist."""
    command = [tool, *CONNECTION, *args]
    done = subprocess.run(command, input=json.dumps(stdin), capture_output=True, text=True, check=False)
    if done.returncode == ENOENT and optional:
        return None
    if done.returncode:
        fail(f"{tool} {' '.join(args[:2])}: {done.stderr.strip().rpartition(chr(10))[2]}")
    return done.stdout


def admin(*args: str, stdin: Document | None = None, optional: bool = False) -> Document:
    names = [f"--rgw-{level}={NAME}" for level in ("realm", "zonegroup", "zone")]
    reply = run("radosgw-admin", *args, *names, stdin=stdin, optional=optional)
    document: Document = json.loads(reply or "{}")
    return document


def record_fields(zone: Document) -> list[str]:
    return [field for field in zone if (field == "domain_root" or field.endswith("_pool")) and zone[field]]


def shared(own: str) -> str:
    """NAME.rgw.meta:users.uid becomes POOL:NAME.meta.users.uid."""
    return f"{REQUEST['sharedPool']}:{NAME}.{own.removeprefix(NAME + '.rgw.').replace(':', '.')}"


def keep_or_choose(have: str | None, want: str, pools: set[str]) -> str:
    """Keeps a location in an existing pool, because it may contain data."""
    old, new = (have or "").partition(":")[0], want.partition(":")[0]
    if have is None or old not in pools:
        return want
    if old != new:
        fail(f"the store keeps data in the pool {old}, and the spec would move it to {new}; "
             "undo the change to the spec, or create a new store")
    return have


def place(zone: Document, group: Document) -> None:
    pools = set((run("rados", "lspools") or "").splitlines())
    keep_or_choose(zone["domain_root"], REQUEST["sharedPool"] or f"{NAME}.rgw.meta", pools)
    for field in record_fields(zone):
        pool = zone[field].partition(":")[0]
        if REQUEST["sharedPool"] and pool.startswith(NAME + ".rgw.") and pool not in pools:
            zone[field] = shared(zone[field])

    for want in REQUEST["placements"]:
        if not any(entry["key"] == want["name"] for entry in zone["placement_pools"]):
            empty = {"storage_classes": {}, "index_type": 0, "inline_data": True}
            zone["placement_pools"].append({"key": want["name"], "val": empty})
        have = next(entry["val"] for entry in zone["placement_pools"] if entry["key"] == want["name"])
        have["index_pool"] = keep_or_choose(have.get("index_pool"), want["index"], pools)
        have["data_extra_pool"] = keep_or_choose(have.get("data_extra_pool"), want["extra"], pools)
        for name, pool in want["classes"].items():
            storage = have["storage_classes"].setdefault(name, {})
            storage["data_pool"] = keep_or_choose(storage.get("data_pool"), pool, pools)

        if not any(target["name"] == want["name"] for target in group["placement_targets"]):
            group["placement_targets"].append({"name": want["name"], "tags": [], "storage_classes": []})
        target = next(target for target in group["placement_targets"] if target["name"] == want["name"])
        target["storage_classes"] = sorted({*target["storage_classes"], *want["classes"]})
    group["default_placement"] = REQUEST["defaultPlacement"]


def ensure() -> None:
    if not admin("realm", "get", optional=True):
        admin("realm", "create")
    if not admin("zonegroup", "get", optional=True):
        admin("zonegroup", "create", "--master")
    zone = admin("zone", "get", optional=True) or admin("zone", "create", "--master")
    group = admin("zonegroup", "get")
    if not group["zones"]:
        group = admin("zonegroup", "add", "--master")

    before = json.dumps(zone), json.dumps(group)
    place(zone, group)
    if json.dumps(zone) != before[0]:
        admin("zone", "set", stdin=zone)
    if json.dumps(group) != before[1]:
        group = admin("zonegroup", "set", stdin=group)

    # A commit makes running gateways pause and reload.
    published = admin("period", "get")["period_map"]["zonegroups"]
    compared = ("id", "placement_targets", "default_placement")
    if not any(all(other[field] == group[field] for field in compared) for other in published):
        admin("period", "update", "--commit")
    if REQUEST["defaultRealm"]:
        admin("realm", "default")

    # `user create` takes keys only as arguments, which other processes can read.
    operator = REQUEST["operator"]
    access_key, secret_key = os.environ["ROOKERY_ACCESS_KEY"], os.environ["ROOKERY_SECRET_KEY"]
    key = {"user": operator, "access_key": access_key, "secret_key": secret_key, "active": True}
    user = {
        "user_id": operator, "display_name": operator, "keys": [key], "admin": True, "max_buckets": -1,
        "op_mask": "read, write, delete",
        "caps": [{"type": kind, "perm": "*"} for kind in ("users", "buckets", "metadata")],
    }
    admin("metadata", "put", f"user:{operator}", stdin={"key": f"user:{operator}", "data": user})


def objects(place: str) -> list[str]:
    """Lists POOL or POOL:NAMESPACE."""
    pool, _, namespace = place.partition(":")
    listing = run("rados", "ls", "--format=json", f"--pool={pool}", f"--namespace={namespace}")
    return [entry["name"] for entry in json.loads(listing or "[]")]


def refuse_if_used(zone: Document) -> None:
    """Reads the pools from the zone, because the spec may name other pools by now."""
    pools = set((run("rados", "lspools") or "").splitlines())
    for field, what in (("domain_root", "bucket"), ("user_uid_pool", "user")):
        if zone[field].partition(":")[0] in pools:
            for name in objects(zone[field]):
                ignored_user = what == "user" and (name == REQUEST["operator"] or name.endswith(".buckets"))
                if not name.startswith(".") and not ignored_user:
                    fail(f"the pool {zone[field]} has the {what} {name!r}", NOT_EMPTY)


def purge(zone: Document) -> None:
    """Empties the zone's RADOS namespaces in pools that it shares."""
    places = {zone[field] for field in record_fields(zone)}
    for entry in zone["placement_pools"]:
        places |= {entry["val"]["index_pool"], entry["val"]["data_extra_pool"]}
        places |= {storage["data_pool"] for storage in entry["val"]["storage_classes"].values()}
    pools = set((run("rados", "lspools") or "").splitlines())
    for pool, _, namespace in sorted(place.partition(":") for place in places):
        if pool in pools and namespace.startswith(NAME + "."):
            where = [f"--pool={pool}", f"--namespace={namespace}"]
            names = objects(f"{pool}:{namespace}")
            for start in range(0, len(names), 200):
                run("rados", "rm", *where, "--", *names[start : start + 200])


def remove() -> None:
    if zone := admin("zone", "get", optional=True):
        refuse_if_used(zone)
        purge(zone)
        admin("zone", "delete")
    if admin("zonegroup", "get", optional=True):
        admin("zonegroup", "delete")
    if admin("realm", "get", optional=True):
        admin("realm", "rm")


if __name__ == "__main__":
    {"ensure": ensure, "remove": remove}[sys.argv[1]]()
