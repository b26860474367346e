"""fake_rgw.py radosgw-admin|rados ARG...: fakes Ceph's tools, with its state in $SANDBOX/ceph.json."""

from __future__ import annotations

import errno
import json
import os
import sys
from pathlib import Path
from typing import Any

# Ceph's documents have no fixed shape.
Document = dict[str, Any]


def new(kind: str, name: str) -> Document:
    if kind == "zone":
        pools = {"index_pool": f"{name}.rgw.buckets.index", "data_extra_pool": f"{name}.rgw.buckets.non-ec"}
        classes = {"STANDARD": {"data_pool": f"{name}.rgw.buckets.data"}}
        return {
            "id": name, "realm_id": "realm",
            "domain_root": f"{name}.rgw.meta:root", "user_uid_pool": f"{name}.rgw.meta:users.uid",
            "log_pool": f"{name}.rgw.log", "unused_pool": "",
            "placement_pools": [{"key": "default-placement", "val": {**pools, "storage_classes": classes}}],
        }
    if kind == "zonegroup":
        targets = [{"name": "default-placement", "tags": [], "storage_classes": ["STANDARD"]}]
        return {"id": "group", "zones": [], "master_zone": "", "endpoints": [], "placement_targets": targets,
                "default_placement": "default-placement"}
    return {"name": name}


def period(state: Document) -> Document:
    groups = state.get("published", [])
    return {
        "realm_id": "realm", "realm_epoch": 1, "epoch": 1, "period_map": {"zonegroups": groups},
        "master_zonegroup": "group" if groups else "", "master_zone": groups[0]["master_zone"] if groups else "",
    }


def admin(state: Document, words: list[str], flags: dict[str, str]) -> object:
    kind, verb = words[:2]
    if (kind, verb) == ("period", "get"):
        return period(state)
    if (kind, verb) == ("metadata", "sync"):
        return {"sync_status": {"markers": [{"val": {"state": state.get("sync_state", 1)}}]}}
    if (kind, verb) == ("bucket", "list"):
        return state["index"]
    if verb == "get":
        return state[kind] if kind in state else sys.exit(errno.ENOENT)
    state["writes"].append(f"{kind} {verb}")
    if verb == "create":
        state[kind] = new(kind, flags["--rgw-zone"])
    elif verb in ("set", "put"):
        state[kind] = json.load(sys.stdin)
    elif verb == "add":
        name = flags["--rgw-zone"]
        state[kind]["zones"].append({"id": name, "name": name, "endpoints": []})
        if "--master" in flags:
            state[kind]["master_zone"] = name
    elif verb == "remove":
        state[kind]["zones"] = [zone for zone in state[kind]["zones"] if zone["id"] != flags["--rgw-zone"]]
    elif verb == "commit" or "--commit" in flags:
        state["published"] = [state["zonegroup"]]
        return period(state)
    elif verb in ("delete", "rm"):
        del state[kind]
    return state.get(kind, {})


def rados(state: Document, words: list[str], flags: dict[str, str]) -> str:
    if words[0] == "lspools":
        return "\n".join(state["pools"])
    place = f"{flags['--pool']}:{flags['--namespace']}"
    objects = state["objects"].get(place, [])
    if words[0] == "ls":
        return json.dumps([{"name": name} for name in objects])
    state["objects"][place] = [name for name in objects if name not in words[1:]]
    return ""


def main(tool: str, *args: str) -> None:
    path = Path(os.environ["SANDBOX"], "ceph.json")
    state = json.loads(path.read_text())
    state["arguments"] += args
    # The first six say how to connect.
    words = [arg for arg in args[6:] if not arg.startswith("--")]
    flags = {arg.partition("=")[0]: arg.partition("=")[2] for arg in args[6:] if arg.startswith("--")}
    if " ".join(words[:2]) == state.get("failing"):
        print("some noise\n(5) Input/output error", file=sys.stderr)
        sys.exit(errno.EIO)
    print(rados(state, words, flags) if tool == "rados" else json.dumps(admin(state, words, flags), indent=4))
    path.write_text(json.dumps(state))


if __name__ == "__main__":
    main(*sys.argv[1:])
