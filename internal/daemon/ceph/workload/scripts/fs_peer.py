"""fs_peer.py: marks a filesystem as the mirroring target of one source, so that no other source writes to it.

The tokens of both filesystems are in ROOKERY_SOURCE and ROOKERY_TARGET. The script is safe to run again.
"""

from __future__ import annotations

import base64
import importlib
import json
import os
import site
import sys

# Scripts start without site packages, which contain Ceph's bindings.
site.main()
cephfs = importlib.import_module("cephfs")
rados = importlib.import_module("rados")

# Ceph's mirroring module reads and removes this attribute of the root directory.
SOURCE_ATTRIBUTE = "ceph.mirror.info"
TIMEOUT_SECONDS = "15"


class Filesystem:
    def __init__(self, role: str) -> None:
        token = json.loads(base64.b64decode(os.environ["ROOKERY_" + role.upper()]))
        options = {"mon_host": token["mon_host"], "key": token["key"], "client_mount_timeout": TIMEOUT_SECONDS}
        try:
            self.cluster = rados.Rados(name=token["user"], conf=options)
            self.cluster.connect()
            if self.cluster.get_fsid() != token["fsid"]:
                sys.exit(f"the {role}'s mons are not of the cluster in its token; copy the token again")
            self.mount = cephfs.LibCephFS(rados_inst=self.cluster)
            self.mount.conf_set("client_permissions", "false")
            self.mount.mount(filesystem_name=token["filesystem"].encode())
        except (rados.Error, cephfs.Error) as error:
            sys.exit(f"cannot mount the {role}, {token['filesystem']}: {error}")
        self.identity = f"cluster_id={token['fsid']} fs_id={self.mount.get_fscid()}"

    def source(self) -> str:
        """Returns the identity of the filesystem that is mirrored to this filesystem, or an empty string."""
        try:
            return str(self.mount.getxattr("/", SOURCE_ATTRIBUTE).decode())
        except cephfs.NoData:
            return ""


def main() -> None:
    source, target = Filesystem("source"), Filesystem("target")
    try:
        if source.source() == target.identity:
            sys.exit("the target is mirrored to this filesystem; remove the peer there first")
        if not target.source():
            target.mount.setxattr("/", SOURCE_ATTRIBUTE, source.identity.encode(), os.XATTR_CREATE)
        if target.source() != source.identity:
            sys.exit(f"the target already has another source ({target.source()}); remove the peer there first")
    finally:
        source.mount.shutdown()
        target.mount.shutdown()


if __name__ == "__main__":
    main()
