"""The request of a Job that sets up or removes a zone, and the calls to Ceph's tools."""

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


class Multisite(TypedDict):
    realm: str
    zoneGroup: str
    # Empty if the realm was created in this cluster.
    pullEndpoint: str
    # This zone's endpoints or, for `follow`, those of the zone with a newer period.
    endpoints: list[str] | None
    promote: bool
    masterIsLost: bool


class Request(TypedDict):
    # The zone's name.
    name: str
    operator: str
    defaultRealm: bool
    # The pool for the zone's records; empty if the store has its own pools.
    sharedPool: str
    defaultPlacement: str
    placements: list[Placement]
    # None for a store that has a realm of its own.
    multisite: Multisite | None


# Ceph's documents are passed back whole, with fields that differ between releases.
Document = dict[str, Any]

REQUEST: Request = json.loads(os.environ["ROOKERY_REQUEST"])
NAME = REQUEST["name"]
MULTISITE = REQUEST.get("multisite")
REALM, GROUP = (MULTISITE["realm"], MULTISITE["zoneGroup"]) if MULTISITE else (NAME, NAME)
CEPH_ID, MON_HOST = os.environ["ROOK_CEPH_ID"], os.environ["ROOK_CEPH_MON_HOST"]
CONNECTION = ["--id", CEPH_ID, "--keyring", "/rookery/keyring/keyring", "--mon-host", MON_HOST]
NAMES = [f"--rgw-realm={REALM}", f"--rgw-zonegroup={GROUP}", f"--rgw-zone={NAME}"]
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
        lines = done.stderr.strip().splitlines()
        explanations = [line for line in lines[:-1] if line.startswith("ERROR")]
        fail(f"{tool} {' '.join(args[:2])}: {' '.join(explanations[:1] + lines[-1:]).rstrip('.')}")
    return done.stdout


def admin(*args: str, stdin: Document | None = None, optional: bool = False) -> Document:
    reply = run("radosgw-admin", *args, *NAMES, stdin=stdin, optional=optional)
    document: Document = json.loads(reply or "{}")
    return document


def zones_in(period: Document) -> list[Document]:
    return [zone for group in period["period_map"]["zonegroups"] for zone in group["zones"]]


def is_published(group: Document, period: Document) -> bool:
    """A commit makes the gateways of every zone pause and reload, so a zone group is committed only if it differs."""

    def settings(of: Document) -> list[object]:
        zones = sorted((zone["id"], zone["endpoints"]) for zone in of["zones"])
        fields = ("id", "master_zone", "endpoints", "placement_targets", "default_placement")
        return [zones, *(of[field] for field in fields)]

    return any(settings(other) == settings(group) for other in period["period_map"]["zonegroups"])


def key_of(user: str) -> Document:
    """The S3 keys in the Job's environment. `user create` takes keys only as arguments, which others can read."""
    access_key, secret_key = os.environ["ROOKERY_ACCESS_KEY"], os.environ["ROOKERY_SECRET_KEY"]
    return {"user": user, "access_key": access_key, "secret_key": secret_key, "active": True}
