"""nfs.sh, against a grace database that is a file with one member on each line."""

from __future__ import annotations

import re

from sandbox import Sandbox

RADOS = """
case "$*" in
*" ls") [ ! -e "$SANDBOX/unreadable" ] && { [ ! -e "$SANDBOX/grace" ] || echo grace; } ;;
*" listomapkeys grace") cat "$SANDBOX/grace" ;;
esac
"""
# The first eight arguments say where the database is.
GRACE = """
shift 8
case $2 in *[!0-9]*) member=$2 ;; *) member=$NUMBER_PREFIX$2 ;; esac
touch "$SANDBOX/grace"
case $1 in
add) ! grep -qxF "$member" "$SANDBOX/grace" && echo "$member" >>"$SANDBOX/grace" ;;
remove) grep -qxF "$member" "$SANDBOX/grace" && sed -i "/^$member$/d" "$SANDBOX/grace" ;;
esac
"""


class Ganesha5(Sandbox):
    # What this release puts before a node id that is a number.
    prefix = ""

    def setUp(self) -> None:
        super().setUp()
        self.env.update(ROOK_CEPH_ID="nfs-ganesha.share.b", ROOK_NFS_NAME="share", ROOK_NFS_INDEX="1",
                        ROOK_NFS_PORT="2049",
                        ROOK_NFS_LOG_LEVEL="NIV_INFO", NUMBER_PREFIX=self.prefix)
        self.program("rados", RADOS)
        self.program("ganesha-rados-grace", GRACE)
        self.program("ganesha.nfsd", 'cat "$SANDBOX/tmp/ganesha.conf"')

    def given(self, *members: str) -> None:
        (self.root / "grace").write_text("".join(member + "\n" for member in members))

    def members(self) -> list[str]:
        return (self.root / "grace").read_text().split()

    def start(self) -> str:
        """Returns the server's node id."""
        return str(re.findall(r"NodeId = (.*);", self.succeed("nfs.sh"))[0])

    def test_a_new_server_joins_once(self) -> None:
        self.assertEqual([self.start(), self.start()], ["1", "1"])
        self.assertEqual(self.members(), [self.prefix + "1"])

    def test_a_server_keeps_the_node_id_that_rook_gave_it(self) -> None:
        self.given("share.a", "share.b")
        self.assertEqual(self.start(), '"share.b"')
        self.assertEqual(self.members(), ["share.a", "share.b"])

    def test_a_server_that_is_a_member_twice_drops_its_number(self) -> None:
        self.given("share.b", self.prefix + "1", self.prefix + "11")
        self.assertEqual(self.start(), '"share.b"')
        self.assertEqual(self.members(), ["share.b", self.prefix + "11"])

    def test_a_server_leaves_under_both_ids(self) -> None:
        self.succeed("nfs.sh", "leave")
        self.given("share.a", "share.b", "share.ba", self.prefix + "1")
        for _ in range(2):
            self.succeed("nfs.sh", "leave")
            self.assertEqual(self.members(), ["share.a", "share.ba"])

    def test_kerberos_is_configured_once(self) -> None:
        self.env["ROOKERY_NFS_PRINCIPAL"] = "nfs@ns-share"
        self.assertIn('PrincipalName = "nfs@ns-share"', self.succeed("nfs.sh"))
        self.program("rados", """case "$*" in
            *" ls") echo kerberos ;;
            *" get "*) echo '%url "rados://.nfs/share/kerberos"' ;;
            *" put kerberos -") cat >"$SANDBOX/kerberos" ;;
            esac""")
        (self.root / "grace").unlink()
        self.assertNotIn("NFS_KRB5", self.succeed("nfs.sh"))
        self.assertIn('PrincipalName = "nfs@ns-share"', (self.root / "kerberos").read_text())

    def test_nothing_follows_from_a_failed_read(self) -> None:
        self.given("share.b")
        (self.root / "unreadable").touch()
        self.refuse("nfs.sh")
        self.refuse("nfs.sh", "leave")
        self.assertEqual(self.members(), ["share.b"])


class Ganesha9(Ganesha5):
    prefix = "node"
