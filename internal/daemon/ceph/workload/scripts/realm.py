"""realm.py ensure|remove: creates, updates or removes the realm, zone group and zone with an object store's name.

Every step reads before it writes, so the script can be interrupted at any point and run again.
"""

from __future__ import annotations

import json
import os
import sys

# Python's isolated mode leaves this folder out of the path.
sys.path.insert(0, os.path.dirname(__file__))

from rgw_admin import NAME, NOT_EMPTY, REQUEST, admin, fail, is_published, key_of, zones_in
from zone_pools import place, purge, refuse_if_used


def other_zones() -> str:
    period = admin("period", "get")
    return ", ".join(zone["name"] for zone in zones_in(period) if zone["name"] != NAME)


def ensure() -> None:
    zone = admin("zone", "get", optional=True)
    if not admin("realm", "get", optional=True):
        admin("realm", "create")
    elif not zone and (others := other_zones()):
        fail(f"the realm {NAME} exists, with the zones {others}; set the store's spec.zone, or give it another name")
    if not admin("zonegroup", "get", optional=True):
        admin("zonegroup", "create", "--master")
    zone = zone or admin("zone", "create", "--master")
    group = admin("zonegroup", "get")
    if not group["zones"]:
        group = admin("zonegroup", "add", "--master")

    before = json.dumps(zone), json.dumps(group)
    place(zone, group)
    if json.dumps(zone) != before[0]:
        admin("zone", "set", stdin=zone)
    if json.dumps(group) != before[1]:
        group = admin("zonegroup", "set", stdin=group)
    if not is_published(group, admin("period", "get")):
        admin("period", "update", "--commit")
    if REQUEST["defaultRealm"]:
        admin("realm", "default")

    operator = REQUEST["operator"]
    user = {
        "user_id": operator, "display_name": operator, "keys": [key_of(operator)], "admin": True, "max_buckets": -1,
        "op_mask": "read, write, delete",
        "caps": [{"type": kind, "perm": "*"} for kind in ("users", "buckets", "metadata")],
    }
    admin("metadata", "put", f"user:{operator}", stdin={"key": f"user:{operator}", "data": user})


def remove() -> None:
    has_realm = admin("realm", "get", optional=True)
    if has_realm and (others := other_zones()):
        fail(f"its realm also has the zones {others}", NOT_EMPTY)
    if zone := admin("zone", "get", optional=True):
        refuse_if_used(zone)
        purge(zone)
        admin("zone", "delete")
    if admin("zonegroup", "get", optional=True):
        admin("zonegroup", "delete")
    if has_realm:
        admin("realm", "rm")


if __name__ == "__main__":
    {"ensure": ensure, "remove": remove}[sys.argv[1]]()
