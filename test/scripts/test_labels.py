"""Reading and wiping BlueStore labels, on a regular file that stands for a disk."""

from __future__ import annotations

import struct
import subprocess
import sys
import uuid

from sandbox import Sandbox

OSD = uuid.UUID(int=7)


def label(**meta: str) -> bytes:
    def text(value: str) -> bytes:
        return struct.pack("<I", len(value)) + value.encode()

    head = b"bluestore block device\n" + f"{OSD}\n".encode() + bytes(6) + OSD.bytes + bytes(16)
    return head + text("main") + struct.pack("<I", len(meta)) + b"".join(text(key) + text(value) for key, value in meta.items())


class Labels(Sandbox):
    def setUp(self) -> None:
        super().setUp()
        self.env["PATH"] += ":/usr/sbin:/sbin"
        self.disk = self.root / "disk"
        self.disk.write_bytes(label(ceph_fsid="fsid", whoami="3", ready="ready", osd_key="secret").ljust(1 << 16, b"x"))

    def python(self, code: str) -> subprocess.CompletedProcess[str]:
        start = f"import sys; sys.path.insert(0, {str(self.scripts)!r}); import blockdev, discover, wipe\n"
        start += f"disk = blockdev.Device({str(self.disk)!r}, 'disk', 'disk', 1 << 16, False, False); blockdev.examine(disk)\n"
        return self.execute([sys.executable, "-IS", "-c", start + code])

    def test_a_report_has_the_label_without_the_key(self) -> None:
        done = self.python("discover.report([disk], {}, {})")
        self.assertIn(f'"label": {{"uuid": "{OSD}", "fsid": "fsid", "id": "3", "complete": true}}', done.stdout, done.stderr)
        self.assertNotIn("secret", done.stdout)

    def test_only_the_expected_osd_is_wiped(self) -> None:
        before = self.disk.read_bytes()
        self.assertIn("it changed", self.python("disk.label.fsid = 'other'; wipe.device(disk, disk.label, wipe.Method())").stderr)
        self.assertEqual(self.disk.read_bytes(), before)
        self.assertEqual(self.python("wipe.device(disk, disk.label, wipe.Method())").stderr, "")
        self.assertEqual(self.disk.read_bytes(), bytes(1 << 16))

    def test_a_disk_that_has_since_joined_a_raid_set_is_not_wiped(self) -> None:
        self.program("wipefs", "echo ceph_bluestore; echo linux_raid_member")
        before = self.disk.read_bytes()
        self.assertIn("it has the signature linux_raid_member", self.python("wipe.device(disk, disk.label, wipe.Method())").stderr)
        self.assertEqual(self.disk.read_bytes(), before)

    def test_a_disk_behind_a_persistent_volume_is_not_wiped(self) -> None:
        before = self.disk.read_bytes()
        self.assertIn("it is behind pv-1", self.python("disk.claimedBy = 'pv-1'; wipe.device(disk, disk.label, wipe.Method())").stderr)
        self.assertEqual(self.disk.read_bytes(), before)
