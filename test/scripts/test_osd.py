"""How osd.sh activates OSDs on LVM and on encrypted PVCs, and what it does when an OSD stops."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import time
from pathlib import Path

from sandbox import Sandbox


class OSD(Sandbox):
    """Files stand for the devices."""

    def setUp(self) -> None:
        super().setUp()
        self.env.update(ROOK_POD_IP="192.0.2.7", NODE_NAME="n1", ROOK_OSD_UUID="uuid", ROOK_DAEMON_ID="3",
                        ROOK_BLOCK_PATH=f"{self.root}/dev/rookery-data", ROOK_CRUSH_LOCATION="host=n1")
        self.data, self.dev = self.root / "var/lib/ceph/osd/ceph-3", self.root / "dev"
        for folder in self.data, self.dev / "mapper", self.root / "rookery/keyring":
            folder.mkdir(parents=True)
        script = self.scripts / "activate.sh"
        script.write_text(script.read_text().replace("/dev/rookery-", f"{self.dev}/rookery-")
                          .replace("/dev/mapper/", f"{self.dev}/mapper/"))
        (self.scripts / "locate.py").write_text(
            "import sys\nsys.argv[1] != 'grown' or sys.exit(1)\n"
            "print('/dev/sdb\\n/dev/sdc' if sys.argv[1] == 'lvm' else sys.argv[2])")
        (self.dev / "rookery-data").write_text("outer")
        self.program("chown", "")
        self.program("ceph-osd", "echo started")
        self.program("ceph-bluestore-tool", f"echo uuid >{self.data}/fsid")

    def terminate_after(self, marker: Path) -> int:
        """Sends SIGTERM to the script alone, as the kubelet does, and returns the exit code."""
        with subprocess.Popen(self.command("osd.sh"), env=self.env, stdout=subprocess.DEVNULL,
                              start_new_session=True) as script:
            try:
                deadline = time.monotonic() + 60
                while not marker.exists():
                    self.assertLess(time.monotonic(), deadline)
                    self.assertIsNone(script.poll())
                    time.sleep(0.05)
                script.terminate()
                return script.wait(30)
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(script.pid, signal.SIGKILL)

    def run_until_sigterm(self) -> None:
        self.program("ceph-osd", f"""
            trap 'sleep 0.3; touch {self.root}/stopped; exit 0' TERM
            sleep 0.3; touch {self.root}/running
            while :; do sleep 0.1; done""")
        self.assertEqual(self.terminate_after(self.root / "running"), 0)
        self.assertTrue((self.root / "stopped").exists())


class OnLVM(OSD):
    def setUp(self) -> None:
        super().setUp()
        self.env["ROOK_CV_MODE"] = "lvm"
        (self.scripts / "volume.py").write_text(f"""
import os, pathlib, sys
data, dev = pathlib.Path({str(self.data)!r}), pathlib.Path({str(self.dev)!r})
found = sorted(path.name for path in data.iterdir())
(dev / "call").write_text(" ".join([*sys.argv[1:], *os.environ["ROOKERY_LVM_DEVICES"].splitlines(), *found]))
for name in "block", "block.db":
    (dev / name).write_text(name)
    (data / name).symlink_to(dev / name)
""")

    def test_activates_by_id_and_uuid_and_copies_the_device_nodes(self) -> None:
        (self.data / "left-by-the-last-container").touch()
        self.assertIn("started", self.succeed("osd.sh"))
        self.assertEqual((self.dev / "call").read_text(),
                         "lvm activate --bluestore --no-systemd --no-tmpfs 3 uuid /dev/sdb /dev/sdc")
        self.assertEqual({path.name: (path.is_symlink(), path.read_text()) for path in self.data.iterdir()},
                         {"block": (False, "block"), "block.db": (False, "block.db")})

    def test_gives_ceph_volume_the_lockbox_key_of_the_secret_unless_that_is_empty(self) -> None:
        keyring = self.root / "rookery/keyring/keyring"
        keyring.touch()
        self.succeed("osd.sh")
        self.assertNotIn("lockbox.keyring", (self.dev / "call").read_text())
        keyring.write_text("current key")
        self.succeed("osd.sh")
        self.assertIn("lockbox.keyring", (self.dev / "call").read_text())
        self.assertEqual((self.data / "lockbox.keyring").read_text(), "current key")

    def test_a_failure_reaches_the_status(self) -> None:
        (self.scripts / "volume.py").write_text("raise SystemExit('could not find osd.3')")
        self.refuse("osd.sh")
        self.assertRegex((self.root / "rookery/termination-log").read_text(), "on node n1.* could not find osd.3")


class OnEncryptedPVCs(OSD):
    def setUp(self) -> None:
        super().setUp()
        self.env.update(ROOK_PVC_BACKED_OSD="true", ROOKERY_MAPPING_DATA="pvc-block-dmcrypt")
        self.mapping = self.dev / "mapper/pvc-block-dmcrypt"
        self.program("dmsetup", f"""
            for name; do :; done
            case $1 in
            info) test -e {self.dev}/mapper/$name ;;
            deps) echo "1 dependencies : $BACKING" ;;
            remove) rm {self.dev}/mapper/$name ;;
            esac""")
        self.program("cryptsetup", f"""
            for name; do :; done
            echo "$*" >>{self.root}/cryptsetup
            [ $1 != open ] || printf "opened $name" >{self.dev}/mapper/$name""")

    def calls(self) -> list[str]:
        return (self.root / "cryptsetup").read_text().splitlines()

    def test_opens_each_pvc_with_the_key_file(self) -> None:
        self.env["ROOKERY_MAPPING_METADATA"] = "other-db-dmcrypt"
        (self.dev / "rookery-metadata").touch()
        self.assertIn("started", self.succeed("osd.sh"))
        self.assertEqual([f"--key-file {self.root}/rookery/luks/key" in call for call in self.calls()], [True, True])
        self.assertEqual((self.data / "block").read_text(), "opened pvc-block-dmcrypt")
        self.assertEqual((self.dev / "rookery-metadata").read_text(), "opened other-db-dmcrypt")

    def test_uses_an_open_mapping_without_the_key(self) -> None:
        self.mapping.write_text("still open")
        # A file has the device number 0.
        self.env["BACKING"] = "(0, 0)"
        self.succeed("osd.sh")
        self.assertEqual(self.calls(), ["resize --disable-keyring pvc-block-dmcrypt"])
        self.assertEqual((self.data / "block").read_text(), "still open")

    def test_replaces_a_mapping_of_another_device(self) -> None:
        self.mapping.write_text("detached volume")
        self.env["BACKING"] = "(8, 0)"
        self.succeed("osd.sh")
        self.assertEqual((self.data / "block").read_text(), "opened pvc-block-dmcrypt")

    def test_sigterm_closes_the_mapping(self) -> None:
        self.run_until_sigterm()
        self.assertFalse(self.mapping.exists())

    def test_does_not_start_with_a_wrong_key(self) -> None:
        self.program("cryptsetup", "echo No key available >&2; exit 2")
        self.assertRegex(self.refuse("osd.sh"), "data volume of osd.3 cannot be opened on node n1: No key available")
        self.assertFalse((self.data / "block").exists())


class Flapping(OSD):
    def setUp(self) -> None:
        super().setUp()
        self.env["ROOK_OSD_RESTART_INTERVAL"] = "24"
        self.flapping = self.data / "flapping"

    def test_an_osd_that_stops_itself_stays_down_for_the_interval(self) -> None:
        self.program("sleep", 'echo "slept $1"')
        self.assertRegex(self.succeed("osd.sh"), "starts again in 24 hours.*\nslept 24h")
        self.assertTrue(self.flapping.exists())

    def test_without_an_interval_the_container_ends(self) -> None:
        del self.env["ROOK_OSD_RESTART_INTERVAL"]
        self.succeed("osd.sh")
        self.assertFalse(self.flapping.exists())

    def test_a_crash_exits_with_its_code(self) -> None:
        self.program("ceph-osd", "exit 134")
        self.assertEqual(self.execute(self.command("osd.sh")).returncode, 134)
        self.assertFalse(self.flapping.exists())

    def test_sigterm_reaches_a_running_osd_and_the_script_waits_for_it(self) -> None:
        self.run_until_sigterm()
        self.assertFalse(self.flapping.exists())

    def test_sigterm_ends_the_interval(self) -> None:
        self.program("sleep", f"touch {self.root}/sleeping; exec /bin/sleep 600")
        self.assertEqual(self.terminate_after(self.root / "sleeping"), 128 + signal.SIGTERM)
