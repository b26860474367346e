"""zone.py ensure|follow|check|remove: sets up a CephObjectZone, with its realm and zone group if they are missing,
pulls a newer period, checks that the zone's removal would lose nothing, or removes the zone.

Every step reads before it writes, so the script can be interrupted at any point and run again.
"""

from __future__ import annotations

import json
import os
import sys

# Python's isolated mode leaves this folder out of the path.
sys.path.insert(0, os.path.dirname(__file__))

from peer import Peer, Unavailable, pull
from rgw_admin import GROUP, MULTISITE, NAME, NOT_EMPTY, REQUEST, Document, Multisite
from rgw_admin import admin, fail, is_published, key_of, zones_in
from zone_copies import refuse_if_only_copy
from zone_pools import place, purge, refuse_if_used

INCREMENTAL_SYNC = 1


def newest_period(want: Multisite) -> Document:
    """Reads the period from the master zone, which refuses a commit that is based on an older period."""
    period = admin("period", "get")
    masters = [zone for zone in zones_in(period) if zone["id"] == period["master_zone"] and zone["name"] != NAME]
    for endpoint in [*(masters[0]["endpoints"] if masters else []), want["pullEndpoint"]]:
        try:
            if endpoint and not want["masterIsLost"]:
                pull(Peer(endpoint), period)
                return admin("period", "get")
        except Unavailable as error:
            # The zone may need no commit. If it does, the commit reports the failure.
            print(error, file=sys.stderr)
            if endpoint == want["pullEndpoint"] and not any(zone["name"] == NAME for zone in zones_in(period)):
                raise
    return period


def ensure_realm(want: Multisite) -> Document:
    """Returns the current period."""
    if admin("realm", "get", optional=True):
        return newest_period(want)
    if want["pullEndpoint"]:
        pull(Peer(want["pullEndpoint"]), None)
    else:
        admin("realm", "create")
    return admin("period", "get")


def set_endpoints(zone: Document, group: Document, endpoints: list[str] | None) -> None:
    """A zone whose last store is gone keeps its endpoints, so that a new store of that name needs no commit."""
    member = next(member for member in group["zones"] if member["id"] == zone["id"])
    member["endpoints"] = endpoints or member["endpoints"]
    if group["master_zone"] == zone["id"]:
        group["endpoints"] = member["endpoints"]


def ensure_system_user() -> None:
    """Earlier keys stay valid, because other zones use them until they get the new Secret."""
    name = REQUEST["operator"]
    stored = admin("metadata", "get", f"user:{name}", optional=True).get("data")
    user = stored or {"user_id": name, "display_name": name, "keys": [], "op_mask": "read, write, delete"}
    key = key_of(name)
    others = [other for other in user["keys"] if other["access_key"] != key["access_key"]]
    if not any(other["secret_key"] == key["secret_key"] for other in user["keys"] if other not in others):
        data = {**user, "keys": [*others, key], "system": True}
        admin("metadata", "put", f"user:{name}", stdin={"key": f"user:{name}", "data": data})


def has_copied_metadata() -> bool:
    shards = admin("metadata", "sync", "status")["sync_status"]["markers"]
    return bool(shards) and all(shard["val"]["state"] == INCREMENTAL_SYNC for shard in shards)


def commit(want: Multisite) -> Document:
    if not want["promote"]:
        return admin("period", "update", "--commit")
    # In one step, radosgw-admin takes this zone for the master already, and reads no sync status. It then refuses as
    # if the zone were behind, and with force it commits a period without the positions at which other zones must
    # finish the old log. A gateway of Ceph 20.2.4 crashes when it has to follow such a period.
    admin("period", "update")
    return admin("period", "commit", *(["--yes-i-really-mean-it"] if want["masterIsLost"] else []))


def ensure(want: Multisite) -> None:
    period = ensure_realm(want)
    group = admin("zonegroup", "get", optional=True)
    group = group or admin("zonegroup", "create", *([] if period["master_zonegroup"] else ["--master"]))
    zone = admin("zone", "get", optional=True)
    if not zone and any(other["name"] == NAME for other in zones_in(period)):
        fail(f"another cluster already has a zone named {NAME} in this realm; give this zone another name")
    role = [] if group["master_zone"] else ["--master"]
    if not zone:
        zone, group = admin("zone", "create", *role), admin("zonegroup", "get")
    if zone["realm_id"] not in ("", period["realm_id"]):
        fail(f"this cluster has a zone named {NAME} in another realm; give this zone another name")
    if not any(member["id"] == zone["id"] for member in group["zones"]):
        if any(other["id"] == zone["id"] for other in zones_in(period)):
            fail(f"the zone is in another zone group than {GROUP}; restore spec.zoneGroup")
        group = admin("zonegroup", "add", *role)

    before = json.dumps(zone), json.dumps(group)
    published = [other for other in period["period_map"]["zonegroups"] if other["id"] == group["id"]]
    if want["promote"] and group["master_zone"] != zone["id"] and not has_copied_metadata():
        fail("the zone has not finished its first copy of the users and buckets, so it cannot become the master")
    if want["promote"]:
        group["master_zone"] = zone["id"]
    elif published:
        # A promotion that was interrupted, and is no longer wanted, must not be committed with another change.
        group["master_zone"] = published[0]["master_zone"] or group["master_zone"]
    key = key_of("")
    zone["system_key"] = {"access_key": key["access_key"], "secret_key": key["secret_key"]}
    place(zone, group)
    set_endpoints(zone, group, want["endpoints"])
    if json.dumps(zone) != before[0]:
        admin("zone", "set", stdin=zone)
    if json.dumps(group) != before[1]:
        group = admin("zonegroup", "set", stdin=group)
    if not is_published(group, period):
        period = commit(want)
    if REQUEST["defaultRealm"]:
        admin("realm", "default")
    if period["master_zone"] == zone["id"] and not want["pullEndpoint"]:
        ensure_system_user()


def follow(want: Multisite) -> None:
    """Stores the newer period that another zone has."""
    errors = []
    for endpoint in want["endpoints"] or []:
        try:
            pull(Peer(endpoint), admin("period", "get"))
            return
        except Unavailable as error:
            errors.append(str(error))
    fail("; ".join(errors))


def check(want: Multisite) -> None:
    """Exits with NOT_EMPTY if the zone has anything that no other zone has."""
    zone = admin("zone", "get", optional=True)
    if not zone:
        return
    period, group = newest_period(want), admin("zonegroup", "get")
    if all(other["id"] == zone["id"] for other in zones_in(period)):
        refuse_if_used(zone)
        return
    peers = [member for member in group["zones"] if member["id"] != zone["id"]]
    if zone["id"] == period["master_zone"] or (peers and zone["id"] == group["master_zone"]):
        fail("this is the master zone of other zones; promote one of them first", NOT_EMPTY)
    if len(peers) == len(group["zones"]):
        # radosgw-admin lists buckets only in a zone that is in its group. This change is not committed.
        admin("zonegroup", "add")
    endpoints = [url for peer in peers if peer["id"] == group["master_zone"] for url in peer["endpoints"]]
    refuse_if_only_copy(zone, Peer(endpoints[0]) if endpoints else None)


def remove(want: Multisite) -> None:
    check(want)
    if not admin("realm", "get", optional=True):
        return
    period = admin("period", "get")
    is_last = all(other["name"] == NAME for other in zones_in(period))
    if zone := admin("zone", "get", optional=True):
        if not is_last and not admin("zonegroup", "remove")["zones"]:
            admin("zonegroup", "delete")
        if not is_last and any(other["id"] == zone["id"] for other in zones_in(period)):
            # In one step, radosgw-admin refuses to start, because the zone is no longer in its group.
            admin("period", "update")
            admin("period", "commit")
        purge(zone)
        admin("zone", "delete")
    if is_last:
        if admin("zonegroup", "get", optional=True):
            admin("zonegroup", "delete")
        admin("realm", "rm")


if __name__ == "__main__" and MULTISITE:
    try:
        {"ensure": ensure, "follow": follow, "check": check, "remove": remove}[sys.argv[1]](MULTISITE)
    except Unavailable as unavailable:
        fail(str(unavailable))
