"""zone.py, against a fake radosgw-admin and a fake master zone."""

from __future__ import annotations

import http.server
import json
import threading

from test_realm import FakeCeph


class Zone(FakeCeph):
    def want(self, **changes: object) -> None:
        request = json.loads(self.env["ROOKERY_REQUEST"])
        request["multisite"] = {"realm": "earth", "zoneGroup": "europe", "pullEndpoint": "", "endpoints": ["http://a"],
                                "promote": False, "masterIsLost": False, **changes}
        self.env["ROOKERY_REQUEST"] = json.dumps(request)
        self.ceph(writes=[], arguments=[])

    def join_master(self) -> None:
        """Sets the zone up beside a master that has the objects `same` and `newer`, and an outdated `older`."""
        days = {"/photos/same": 1, "/photos/_newer": 3, "/photos/older": 1}

        class Master(http.server.BaseHTTPRequestHandler):
            def do_HEAD(self) -> None:
                name = self.path.partition("?")[0]
                self.send_response(200 if name in days else 404)
                self.send_header("ETag", '"sum"' if name.endswith("same") else '"other"')
                self.send_header("Last-Modified", f"Thu, 0{days.get(name, 1)} Jan 2026 00:00:00 GMT")
                self.end_headers()

            def log_message(self, *_: object) -> None:
                pass

        server = http.server.HTTPServer(("127.0.0.1", 0), Master)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        self.want()
        self.succeed("zone.py", "ensure")
        group = self.ceph()["zonegroup"]
        group["master_zone"] = "east"
        group["zones"].append({"id": "east", "name": "east", "endpoints": [f"http://127.0.0.1:{server.server_port}"]})
        self.ceph(zonegroup=group, published=[group], writes=[], pools=["s3.rgw.meta"],
                  objects={"s3.rgw.meta:root": ["photos", ".bucket.meta.photos"]})

    def test_commits_a_period_only_for_a_change(self) -> None:
        self.want()
        self.succeed("zone.py", "ensure")
        self.assertEqual(self.ceph()["published"][0]["endpoints"], ["http://a"])
        self.assertNotRegex(" ".join(self.ceph()["arguments"]), "the-(access|secret)-key")
        for endpoints, writes in ((["http://a"], []), (None, []), (["http://b"], ["zonegroup set", "period update"])):
            self.want(endpoints=endpoints)
            self.succeed("zone.py", "ensure")
            self.assertEqual(self.ceph()["writes"], writes)

    def test_keeps_the_old_keys_of_the_system_user_valid(self) -> None:
        self.want()
        self.succeed("zone.py", "ensure")
        self.env["ROOKERY_ACCESS_KEY"] = "new"
        self.succeed("zone.py", "ensure")
        keys = self.ceph()["metadata"]["data"]["keys"]
        self.assertEqual([key["access_key"] for key in keys], ["the-access-key", "new"])

    def test_does_not_commit_a_promotion_that_failed_and_is_no_longer_wanted(self) -> None:
        self.join_master()
        self.want(promote=True, masterIsLost=True)
        self.ceph(sync_state=0)
        self.assertIn("has not finished its first copy", self.refuse("zone.py", "ensure"))
        self.ceph(sync_state=1, failing="period commit")
        self.refuse("zone.py", "ensure")
        self.want(endpoints=["http://b"])
        self.ceph(failing="")
        self.succeed("zone.py", "ensure")
        self.assertEqual(self.ceph()["published"][0]["master_zone"], "east")
        self.want(promote=True, masterIsLost=True)
        self.succeed("zone.py", "ensure")
        self.assertEqual(self.ceph()["published"][0]["master_zone"], "s3")
        self.assertIn("promote one of them first", self.refuse("zone.py", "remove"))

    def test_is_removed_only_if_the_master_has_every_object(self) -> None:
        self.join_master()

        def index(*names: str) -> list[object]:
            meta = {"etag": "sum", "mtime": "2026-01-02T00:00:00.5Z"}
            return [{"name": name, "instance": "", "flags": 4 * (name == "deleted"), "meta": meta} for name in names]

        for only_here in ("missing", "older"):
            self.ceph(index=index("same", only_here))
            done = self.execute(self.command("zone.py", "remove"))
            self.assertEqual((done.returncode, self.ceph()["writes"]), (66, []))
            self.assertIn(f"{only_here!r} of the bucket photos has no copy", done.stderr)
        self.ceph(index=index("same"), failing="bucket list")
        self.assertIn("cannot list the bucket photos", self.refuse("zone.py", "remove"))

        self.ceph(index=index("same", "__newer", "deleted"), failing="")
        self.succeed("zone.py", "remove")
        state = self.ceph()
        self.assertEqual(state["writes"], ["zonegroup remove", "period update", "period commit", "zone delete"])
        self.assertEqual(state["objects"]["s3.rgw.meta:root"], [])
