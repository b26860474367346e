"""The scripts of a recovery, against stores that are text files."""

from __future__ import annotations

import fcntl
import json
import socket
import struct
import sys
import threading
import time
from pathlib import Path
from typing import Any

from sandbox import Sandbox


class Stores(Sandbox):
    def store(self, name: str, fsid: str, address: str = "127.0.0.1:1", marker: bool = True) -> Path:
        data = self.root / f"rookery/stores/mon-{name}/data"
        (data / "store.db").mkdir(parents=True)
        (data / "store.db/LOCK").touch()
        (data / "store.db/monmap").write_text(
            f"fsid {fsid}\n0: [v2:{address}/0,v1:x/0] mon.{name}; crush_location {{}}\n")
        (data / "store.db/osdmap").write_text('{"epoch": 9, "osds": [{"osd": 0, "in": 1}, {"osd": 1, "in": 0}]}')
        if marker:
            (data / "cluster_fsid").write_text(fsid + "\n")
        return data

    def survey(self) -> dict[str, Any]:
        self.program("ceph-monstore-tool", 'echo opened >>"$1/store.db/LOCK"\n'
                     'if [ "$2" = get ]; then cp "$1/store.db/$3" "$6"; else echo "last committed: 70"; fi')
        self.program("monmaptool", 'cat "$2"')
        self.program("osdmaptool", 'cat "$3"')
        self.env["ROOKERY_SURVEY"] = '{"fsid": "ours", "devices": null}'
        return {store.pop("id"): store for store in json.loads(self.succeed("survey.py"))["stores"]}

    def test_a_survey_reads_copies_of_the_stores_that_may_be_the_clusters(self) -> None:
        data = self.store("a", "ours", marker=False)
        self.store("b", "theirs")
        self.store("c", "theirs", marker=False)
        (self.store("d", "ours") / "never_started").touch()
        (self.store("e", "ours") / "store.db/osdmap").write_text("garbage")
        self.assertEqual(self.survey(), {
            "a": {"epoch": 9, "commit": 70, "osds": [0], "mons": ["a"], "answering": {}, "locked": False},
            "e": {"problem": "Ceph's tools cannot read its maps", "locked": False},
        })
        self.assertEqual((data / "store.db/LOCK").read_text(), "")

    def test_a_survey_finds_a_mon_that_runs(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as server:
            def greet() -> None:
                with server.accept()[0] as client:
                    client.sendall(b"ceph v2\n")

            threading.Thread(target=greet, daemon=True).start()
            data = self.store("a", "ours", f"127.0.0.1:{server.getsockname()[1]}")
            with (data / "store.db/LOCK").open("w") as lock:
                fcntl.lockf(lock, fcntl.LOCK_EX)
                found = self.survey()["a"]
        self.assertEqual((found["locked"], found["answering"]), (True, {"a": "127.0.0.1"}))

    def test_only_the_stores_of_the_unused_cluster_are_discarded(self) -> None:
        self.store("a", "unused")
        self.store("b", "ours")
        self.store("c", "unused", marker=False)
        self.env["ROOKERY_UNUSED_FSID"] = "unused"
        self.succeed("recover.sh", "discard")
        self.assertEqual(sorted(path.name for path in (self.root / "rookery/stores").iterdir()), ["mon-b", "mon-c"])


class Rebuild(Sandbox):
    def commands(self, call: str, osd_map: dict[str, Any]) -> list[str]:
        """Calls a function of recover.py with a mon that only records its commands."""
        done = self.execute([sys.executable, "-IS", "-c", f"""
import pathlib, runpy
def mon(prefix, text="", **args):
    if prefix != "osd dump":
        print(prefix, *text.split(), *args.values())
    return {osd_map!r}
script = runpy.run_path({str(self.scripts / "recover.py")!r})
script{call}
"""])
        self.assertEqual(done.stderr, "")
        return done.stdout.splitlines()

    def test_a_purged_osd_does_not_give_its_key_to_the_next_osd_with_its_id(self) -> None:
        given = {"users": "", "osdKeys": {"purged": "old", "present": "new"}, "diskKeys": {"present": "secret"}}
        imported, stored = self.commands(f"['restore_keys'](mon, {given})", {"osds": [{"osd": 3, "uuid": "present"}]})
        self.assertRegex(imported, r"^auth import \[osd.3] key = new caps [^[]*$")
        self.assertEqual(stored, "config-key set secret dm-crypt/osd/present/luks")

    def test_filesystems_get_their_ids_and_first_pools_and_start_only_with_one_rank(self) -> None:
        def pool(name: str, role: str, filesystem: str, profile: str = "") -> dict[str, Any]:
            return {"pool_name": name, "erasure_code_profile": profile,
                    "application_metadata": {"cephfs": {role: filesystem}}}

        pools = [pool("m1", "metadata", "unknown"), pool("ec", "data", "unknown", "ec"), pool("d1", "data", "unknown"),
                 pool("m2", "metadata", "known"), pool("extra", "data", "known"), pool("first", "data", "known"),
                 pool("m3", "metadata", "no-data")]
        wanted = {"known": {"id": 1, "firstDataPool": "first", "joinable": True}}
        commands = self.commands(f"['restore_filesystems'](mon, {wanted})", {"pools": pools})
        self.assertEqual([command for command in commands if command.startswith("fs")], [
            "fs new known m2 first True True 1", "fs add_data_pool known extra", "fs set known joinable true",
            "fs new unknown m1 d1 True True", "fs add_data_pool unknown ec",
        ])

    def test_the_filesystem_map_gets_an_epoch_that_no_earlier_mds_had(self) -> None:
        keys = self.root / "store.db"
        keys.mkdir()
        (keys / "last_committed").write_bytes(struct.pack("<Q", 3))
        (keys / "3").write_bytes(b"header" + struct.pack("<I", 3) + b"rest")
        self.program("ceph-kvstore-tool", 'if [ "$3" = get ]; then cp "$2/$5" "$7"; else cp "$7" "$2/$5"; fi')
        self.commands(f"['advance_fs_map'](*[pathlib.Path({str(self.root)!r})] * 2)", {})
        (epoch,) = struct.unpack("<Q", (keys / "last_committed").read_bytes())
        self.assertAlmostEqual(epoch, time.time() - 1577836800, delta=120)
        self.assertEqual((keys / "first_committed").read_bytes(), struct.pack("<Q", epoch))
        self.assertEqual((keys / str(epoch)).read_bytes(), b"header" + struct.pack("<I", epoch) + b"rest")
