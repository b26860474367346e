"""Runs in a mgr pod and reads Ceph for bridge.go. Each request and each reply is one line of JSON."""

import errno
import itertools
import json
import os
import sys
import time
from collections.abc import Iterator

import rados
import rbd

TIMEOUT = 10
PAGE_SIZE = 1000
# The keys are librbd's enums.
MODES = dict(enumerate(["disabled", "image", "pool", "init-only"]))
DIRECTIONS = dict(enumerate(["rx-only", "tx-only", "rx-tx"]))
STATES = dict(enumerate(["unknown", "error", "syncing", "starting_replay", "replaying", "stopping_replay", "stopped"]))


def read_rbd(call: str, io: rados.Ioctx, argument: str) -> object:
    """Each call is named after a method of ceph.RBDReader."""
    images = rbd.RBD()
    if call == "OpenRBD":
        return None
    if call == "HasNamespace":
        return images.namespace_exists(io, argument)
    if call == "MirrorMode":
        return MODES.get(images.mirror_mode_get(io), "unknown")
    if call == "RemoteNamespace" and hasattr(images, "mirror_remote_namespace_get"):  # since Ceph 20
        return images.mirror_remote_namespace_get(io)
    if call == "ImageStates":
        counts: dict[str, int] = {}
        for state, count in images.mirror_image_status_summary(io):
            name = STATES.get(state, "unknown")
            counts[name] = counts.get(name, 0) + count
        return counts
    if call == "SiteName":
        return images.mirror_site_name_get(cluster)
    if call == "Peers":
        return [{**p, "direction": DIRECTIONS.get(p["direction"], "unknown")} for p in images.mirror_peer_list(io)]
    if call == "PeerAccess":
        try:
            attributes = images.mirror_peer_get_attributes(io, argument)
        except rbd.ImageNotFound:  # the name of any ENOENT
            return {}
        return {"MonHost": attributes.get("mon_host"), "Key": attributes.get("key")}
    raise rbd.OSError(call, errno=errno.ENOTSUP)


def list_objects(pool: str) -> Iterator[dict[str, str]]:
    # An old OSD map could lack placement groups that were created by a recent split.
    cluster.wait_for_latest_osdmap()
    with cluster.open_ioctx(pool) as io:
        io.set_namespace(rados.LIBRADOS_ALL_NSPACES)
        asked = time.monotonic()
        for found in io.list_objects():
            yield {"Namespace": found.nspace or "", "Name": found.key}
            asked = time.monotonic()
        # The binding ends a listing that times out as if it were complete.
        if time.monotonic() - asked > TIMEOUT - 1:
            raise rados.OSError(pool, errno=errno.ETIMEDOUT)


def answer(request: dict[str, str]) -> dict[str, object]:
    global listing
    call, argument = request["call"], request["argument"]
    if call in ("MonCommand", "MgrCommand"):
        send = cluster.mgr_command if call == "MgrCommand" else cluster.mon_command
        code, output, text = send(argument, b"", target=request["mon"] or None)
        return {"code": -code, "result": output.decode(), "text": text}
    if call == "Objects":
        listing = list_objects(request["pool"])
    if call in ("Objects", "MoreObjects"):
        return {"result": list(itertools.islice(listing, PAGE_SIZE))}
    with cluster.open_ioctx(request["pool"]) as io:
        io.set_namespace(request["namespace"])
        return {"result": read_rbd(call, io, argument)}


conffile = "/etc/ceph/ceph.conf" if os.path.exists("/etc/ceph/ceph.conf") else None
cluster = rados.Rados(name="mgr." + os.environ["ROOK_DAEMON_ID"], conffile=conffile, conf={
    "mon_host": os.environ["ROOK_CEPH_MON_HOST"], "keyring": "/rookery/keyring/keyring",
    "admin_socket": "", "log_file": "", "client_mount_timeout": str(TIMEOUT),
    "rados_mon_op_timeout": str(TIMEOUT), "rados_osd_op_timeout": str(TIMEOUT),
})
cluster.conf_parse_env()
cluster.connect()
listing: Iterator[dict[str, str]] = iter([])
for line in sys.stdin:
    try:
        reply = answer(json.loads(line))
    except (rados.Error, rbd.Error) as error:
        reply = {"code": abs(error.errno or errno.EIO)}
    except UnicodeDecodeError:  # the binding cannot list an object whose name is not UTF-8
        reply = {"code": errno.EILSEQ}
    print(json.dumps(reply), flush=True)
listing = iter([])  # closes its pool while the cluster is still connected
