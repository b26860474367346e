"""volume.py lets ceph-volume wipe nothing, and keeps keys out of process arguments and logs."""

from __future__ import annotations

import json
import os
import stat
import subprocess
import sys
import unittest
from pathlib import Path

from sandbox import ABSOLUTE_PATH, TESTS, Sandbox

KEY = "AQCsecret" + "A" * 29 + "=="
UUID = "00000000-0000-4000-8000-000000000007"
# `hack/lab/lab ceph-root` unpacks the image.
PACKAGES = Path(os.environ.get("LAB_HOME", "/var/tmp/rookery-lab"), "layers/ceph-root/usr/lib/python3/dist-packages")


class Volume(Sandbox):
    def setUp(self) -> None:
        super().setUp()
        self.env["ROOKERY_LVM_DEVICES"] = "/dev/sdb\n/dev/mapper/a|b"
        self.package = self.root / "packages/ceph_volume"
        self.package.mkdir(parents=True)
        (self.root / "commands").touch()

    def volume(self, *args: str) -> subprocess.CompletedProcess[str]:
        done = self.execute([sys.executable, "-IS", str(TESTS / "fake_volume_tools.py"), *args])
        self.assertNotIn("AQCsecret", done.stdout + done.stderr + "\n".join(self.recorded("args")))
        return done

    def recorded(self, field: str) -> list[str]:
        commands = [json.loads(line)[field] for line in (self.root / "commands").read_text().splitlines()]
        return [command if isinstance(command, str) else " ".join(command) for command in commands]


class Guard(Volume):
    def run_as_ceph_volume(self, code: str) -> subprocess.CompletedProcess[str]:
        (self.package / "main.py").write_text(f"import os, subprocess\ndef Volume():\n    {code}\n")
        return self.volume("lvm", "list")

    def start(self, *command: str) -> subprocess.CompletedProcess[str]:
        return self.run_as_ceph_volume(f"subprocess.check_call({list(command)})")

    def test_a_program_that_wipes_is_not_started(self) -> None:
        for command in ("/usr/bin/dd of=/dev/sdb", "wipefs --all", "lvremove -f", "vgremove", "pvremove", "nvme format",
                        "ceph osd purge-new osd.7", "ceph-bluestore-tool zap-device"):
            with self.subTest(command):
                self.assertIn("cleanup is not allowed", self.start(*command.split()).stderr)
        self.assertEqual(self.recorded("args"), [])

    def test_other_programs_are_started_unchanged(self) -> None:
        self.start("lvchange", "--addtag", "ceph.cephx_lockbox_secret=", "vg/lv")
        self.assertEqual(self.recorded("args"), ["lvchange --addtag ceph.cephx_lockbox_secret= vg/lv"])

    def test_a_recovery_takes_the_disk_key_from_its_file(self) -> None:
        (self.root / "rookery/keyring").mkdir()
        (self.root / "rookery/keyring/disk-key").write_text("passphrase")
        self.start("ceph", "--name", "client.osd-lockbox", "config-key", "get", "luks")
        self.assertEqual(self.recorded("args"), [f"cat {self.root}/rookery/keyring/disk-key"])

    def test_a_random_key_gets_no_costly_derivation(self) -> None:
        self.start("cryptsetup", "--key-file", "-", "luksFormat", "/dev/vg/lv")
        self.assertEqual(self.recorded("args"),
                         ["cryptsetup --pbkdf pbkdf2 --pbkdf-force-iterations 1000 --key-file - luksFormat /dev/vg/lv"])

    def test_a_tag_with_a_key_goes_to_the_input_of_lvm(self) -> None:
        self.start("/sbin/lvchange", "--addtag", "ceph.cephx_lockbox_secret=" + KEY, "vg/lv")
        self.assertEqual(self.recorded("args"), ["lvm"])
        self.assertEqual(self.recorded("input"), [f"lvchange --addtag ceph.cephx_lockbox_secret={KEY} vg/lv\n"])

    def test_a_keyring_is_written_without_ceph_authtool(self) -> None:
        keyring = self.root / "keyring"
        self.start("ceph-authtool", str(keyring), "--create-keyring", "--name", "osd.7", "--add-key", KEY)
        self.assertEqual(keyring.read_text(), f"[osd.7]\n\tkey = {KEY}\n")
        self.assertEqual(stat.S_IMODE(keyring.stat().st_mode), 0o600)

    def test_the_output_of_a_failure_has_no_key(self) -> None:
        done = self.run_as_ceph_volume(f"print('Running --add-key {KEY}'); raise SystemExit(3)")
        self.assertEqual((done.returncode, done.stdout), (3, "Running --add-key [key]\n"))

    def test_lvm_sees_only_the_listed_devices(self) -> None:
        done = self.run_as_ceph_volume("print(open(os.path.dirname(os.environ['CEPH_CONF']) + '/lvm.conf').read())")
        self.assertIn('global_filter=["a|^/dev/sdb$|","a|^/dev/mapper/a.b$|","r|.*|"]', done.stdout)

    def test_only_the_volumes_of_the_osd_are_activated(self) -> None:
        (self.package / "main.py").write_text("def Volume(): pass")
        self.volume("lvm", "activate", "7", UUID)
        self.assertEqual(self.recorded("args"), ["lvm lvchange --activate y @ceph.osd_fsid=" + UUID])

    def test_the_run_directory_exists_before_mkfs_drops_its_privileges(self) -> None:
        (self.root / "run/ceph").rmdir()
        (self.package / "main.py").write_text(f"import os\ndef Volume(): print(os.path.isdir('{self.root}/run/ceph'))")
        self.assertEqual(self.volume("lvm", "prepare").stdout, "True\n")

    def test_forget_purges_the_id_that_the_mons_have_for_the_uuid(self) -> None:
        self.assertEqual(self.volume("forget", UUID).returncode, 0)
        self.assertEqual([command.partition(" osd ")[2] for command in self.recorded("args")],
                         ["new " + UUID, "purge-new osd.7 --yes-i-really-mean-it"])


@unittest.skipUnless(PACKAGES.exists(), "the lab's Ceph image is not unpacked")
class RealCephVolume(Volume):
    """The image's ceph-volume, with its paths in the sandbox. None of the programs that it starts is real."""

    def setUp(self) -> None:
        super().setUp()
        for source in (PACKAGES / "ceph_volume").rglob("*.py"):
            copy = self.package.parent / source.relative_to(PACKAGES)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(ABSOLUTE_PATH.sub(lambda found: f"{self.root}{found[0]}", source.read_text()))
        for name in "ceph", "packaging", "yaml":
            (self.package.parent / name).symlink_to(PACKAGES / name)
        (self.root / "var/lib/ceph/osd").mkdir(parents=True)
        self.env["CEPH_VOLUME_SKIP_NEEDS_ROOT"] = "1"

    def prepare(self) -> subprocess.CompletedProcess[str]:
        return self.volume("lvm", "prepare", "--bluestore", "--no-systemd", "--osd-fsid", UUID,
                           "--cluster-fsid", "fsid", "--crush-device-class=hdd", "--dmcrypt",
                           "--data=vg/block", "--block.db=vg/db")

    def test_an_encrypted_osd_is_prepared_with_no_key_in_any_argument(self) -> None:
        done = self.prepare()
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        tagged = [text.split()[-1] for text in self.recorded("input") if "lockbox_secret=AQCsecret" in text]
        self.assertEqual(set(tagged), {f"{self.root}/block", f"{self.root}/db"})
        self.assertEqual(sum("luksFormat" in command for command in self.recorded("args")), 2)
        self.assertIn("AQCsecret", (self.root / "var/lib/ceph/osd/ceph-7/keyring").read_text())
        self.assertEqual(list((self.root / "var/log/ceph").iterdir()), [])

    def test_nothing_is_started_after_mkfs_has_failed(self) -> None:
        self.env["FAILS"] = "ceph-osd"
        done = self.prepare()
        self.assertNotEqual(done.returncode, 0)
        self.assertIn("cleanup is not allowed", done.stdout + done.stderr)
        self.assertRegex(self.recorded("args")[-1], "^ceph-osd .*--mkfs")
