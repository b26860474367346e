"""Puts a zone into its pools, and removes it from them."""

from __future__ import annotations

import json

from rgw_admin import NAME, NOT_EMPTY, REQUEST, Document, fail, run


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
             "undo the change to the spec, or create a new store or zone")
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
    if group["master_zone"] == zone["id"]:
        group["default_placement"] = REQUEST["defaultPlacement"]


def objects(place: str) -> list[str]:
    """Lists POOL or POOL:NAMESPACE."""
    pool, _, namespace = place.partition(":")
    listing = run("rados", "ls", "--format=json", f"--pool={pool}", f"--namespace={namespace}")
    return [entry["name"] for entry in json.loads(listing or "[]")]


def refuse_if_used(zone: Document) -> None:
    """Reads the pools from the zone, because the spec may name other pools by now."""
    pools = set((run("rados", "lspools") or "").splitlines())
    built_in = ("rookery-operator", "dashboard-admin", REQUEST["operator"])
    for field, what in (("domain_root", "bucket"), ("user_uid_pool", "user")):
        if zone[field].partition(":")[0] in pools:
            for name in objects(zone[field]):
                ignored_user = what == "user" and (name in built_in or name.endswith(".buckets"))
                if not name.startswith(".") and not ignored_user:
                    fail(f"the pool {zone[field]} has the {what} {name!r}", NOT_EMPTY)


def purge(zone: Document) -> None:
    """Removes the zone's buckets and users, and then empties its RADOS namespaces in pools that it shares."""
    first = [zone["domain_root"], zone["user_uid_pool"]]
    places = {zone[field] for field in record_fields(zone)}
    for entry in zone["placement_pools"]:
        places |= {entry["val"]["index_pool"], entry["val"]["data_extra_pool"]}
        places |= {storage["data_pool"] for storage in entry["val"]["storage_classes"].values()}
    pools = set((run("rados", "lspools") or "").splitlines())
    for where in [*first, *sorted(places - set(first))]:
        pool, _, namespace = where.partition(":")
        if pool in pools and (namespace.startswith(NAME + ".") or (where in first and pool == NAME + ".rgw.meta")):
            names = objects(where)
            for start in range(0, len(names), 200):
                run("rados", "rm", f"--pool={pool}", f"--namespace={namespace}", "--", *names[start : start + 200])
