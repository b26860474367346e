"""realm.py, against a fake radosgw-admin."""

from __future__ import annotations

import json

from fake_rgw import Document
from sandbox import Sandbox


class FakeCeph(Sandbox):
    def setUp(self) -> None:
        super().setUp()
        self.fake("fake_rgw.py", "radosgw-admin", "rados")
        self.env.update(ROOK_CEPH_ID="rgw.s3.a", ROOKERY_ACCESS_KEY="the-access-key",
                        ROOKERY_SECRET_KEY="the-secret-key")
        (self.root / "ceph.json").write_text(json.dumps({"pools": [], "objects": {}, "writes": [], "arguments": []}))
        self.request("", "s3.rgw.buckets.")

    def request(self, shared_pool: str, prefix: str) -> None:
        placement = {"name": "default-placement", "index": prefix + "index", "extra": prefix + "non-ec",
                     "classes": {"STANDARD": prefix + "data"}}
        self.env["ROOKERY_REQUEST"] = json.dumps({
            "name": "s3", "operator": "rookery", "defaultRealm": False, "sharedPool": shared_pool,
            "defaultPlacement": "default-placement", "placements": [placement],
        })

    def ceph(self, **changes: object) -> Document:
        path = self.root / "ceph.json"
        state: Document = {**json.loads(path.read_text()), **changes}
        path.write_text(json.dumps(state))
        return state


class Realm(FakeCeph):
    def test_makes_the_realm_once(self) -> None:
        self.succeed("realm.py", "ensure")
        state = self.ceph()
        self.assertEqual(state["writes"], [
            "realm create", "zonegroup create", "zone create", "zonegroup add", "period update", "metadata put"])
        self.assertEqual(state["metadata"]["data"]["keys"][0]["secret_key"], "the-secret-key")
        self.assertNotRegex(" ".join(state["arguments"]), "the-(access|secret)-key")

        self.ceph(writes=[])
        self.succeed("realm.py", "ensure")
        self.assertEqual(self.ceph()["writes"], ["metadata put"])

    def test_reports_a_failure_and_carries_on_from_there(self) -> None:
        self.ceph(failing="zone create")
        self.refuse("realm.py", "ensure")
        self.assertEqual((self.root / "rookery/termination-log").read_text(),
                         "radosgw-admin zone create: (5) Input/output error")
        self.ceph(failing="", writes=[])
        self.succeed("realm.py", "ensure")
        self.assertEqual(self.ceph()["writes"], ["zone create", "zonegroup add", "period update", "metadata put"])

    def test_never_leaves_a_pool_that_exists(self) -> None:
        self.succeed("realm.py", "ensure")
        before = self.ceph(pools=["s3.rgw.buckets.data"], writes=[])
        self.request("", "other.")
        self.assertIn("keeps data in the pool s3.rgw.buckets.data", self.refuse("realm.py", "ensure"))
        self.assertEqual((self.ceph()["zone"], self.ceph()["writes"]), (before["zone"], []))

    def test_removes_only_its_own_from_a_shared_pool(self) -> None:
        self.ceph(pools=["shared"], objects={
            "shared:s3.data": [f"o{i}" for i in range(450)], "shared:s3.log": ["l"], "shared:other.data": ["kept"]})
        self.request("shared", "shared:s3.")
        self.succeed("realm.py", "ensure")
        self.assertEqual(self.ceph()["zone"]["domain_root"], "shared:s3.meta.root")
        for _ in range(2):
            self.succeed("realm.py", "remove")
        state = self.ceph()
        self.assertEqual(state["objects"], {"shared:s3.data": [], "shared:s3.log": [], "shared:other.data": ["kept"]})
        self.assertFalse({"realm", "zonegroup", "zone"} & state.keys())

    def test_removes_nothing_while_the_zone_has_a_bucket_or_a_user(self) -> None:
        self.ceph(pools=["shared"])
        self.request("shared", "shared:s3.")
        self.succeed("realm.py", "ensure")
        # An edit that the zone has not followed.
        self.request("", "s3.rgw.buckets.")
        for place, name in (("root", "photos"), ("users.uid", "alice")):
            objects = {"shared:s3.data": ["object"], "shared:s3.meta.users.uid": ["rookery"],
                       f"shared:s3.meta.{place}": [name]}
            self.ceph(objects=objects, writes=[])
            done = self.execute(self.command("realm.py", "remove"))
            self.assertEqual((done.returncode, self.ceph()["objects"], self.ceph()["writes"]), (66, objects, []))
            self.assertIn(name, done.stderr)

    def test_neither_joins_nor_removes_a_realm_with_other_zones(self) -> None:
        self.ceph(realm={"name": "s3"}, published=[{"master_zone": "east", "zones": [{"name": "east"}]}])
        self.assertIn("exists, with the zones east", self.refuse("realm.py", "ensure"))
        self.assertIn("also has the zones east", self.refuse("realm.py", "remove"))
        self.assertEqual(self.ceph()["writes"], [])
