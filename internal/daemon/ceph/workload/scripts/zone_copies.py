"""Checks that another zone has each of this zone's objects."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Iterator
from datetime import datetime, timezone
from email.utils import parsedate_to_datetime

from peer import Peer
from rgw_admin import CONNECTION, NAMES, NOT_EMPTY, Document, fail
from zone_pools import objects

DELETE_MARKER = 4


def index_of(bucket: str) -> Iterator[Document]:
    """Yields every version of every object. The listing is read as it arrives, because it can be very long."""
    command = ["radosgw-admin", *CONNECTION, *NAMES, "bucket", "list", f"--bucket={bucket}", "--allow-unordered",
               f"--max-entries={2**31 - 1}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as listing:
        text = ""
        for line in listing.stdout or []:
            text += line
            if line.startswith("    }"):
                yield json.loads(text.strip("[,\n "))
                text = ""
    if listing.returncode or text.strip("[]\n "):
        fail(f"radosgw-admin cannot list the bucket {bucket}, so its objects cannot be checked")


def has_copy(peer: Peer, bucket: str, name: str, entry: Document) -> bool:
    """A later write to the same name counts as a copy, because sync would have replaced the object here too."""
    version = {"versionId": entry["instance"]} if entry["instance"] else {}
    reply = peer.request("HEAD", f"/{bucket.replace('/', ':')}/{name}", version)
    if reply.status != 200:
        return False
    written = datetime.fromisoformat(entry["meta"]["mtime"][:19]).replace(tzinfo=timezone.utc)
    same = reply.headers["ETag"].strip('"') == entry["meta"]["etag"]
    return same or parsedate_to_datetime(reply.headers["Last-Modified"]) > written


def refuse_if_only_copy(zone: Document, peer: Peer | None) -> None:
    for bucket in objects(zone["domain_root"]):
        if bucket.startswith("."):
            continue
        for entry in index_of(bucket):
            # The index doubles an underscore at the start of a name.
            name = entry["name"][1:] if entry["name"].startswith("__") else entry["name"]
            if not entry["flags"] & DELETE_MARKER and not (peer and has_copy(peer, bucket, name, entry)):
                where = f"at {peer.endpoint}" if peer else "in another zone"
                fail(f"the object {name!r} of the bucket {bucket} has no copy {where}", NOT_EMPTY)
