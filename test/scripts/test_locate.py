"""locate.py reads the same sample labels as the Go code does."""

from __future__ import annotations

import json
import os
import sys

from sandbox import TESTS, Sandbox

SAMPLES = TESTS.parent.parent / "internal/node/device/testdata"
OSD = "00000000-0000-4000-8000-000000000007"


class Locate(Sandbox):
    def python(self, code: str) -> str:
        """Returns the output, or the message with which the code exits."""
        start = f"import json, os, sys; sys.path.insert(0, {str(self.scripts)!r}); import locate\n"
        done = self.execute([sys.executable, "-IS", "-c", start + code])
        self.assertNotIn("Traceback", done.stderr)
        return (done.stdout + done.stderr).strip()

    def locate(self, hint: str, **devices: str) -> str:
        """Runs the search on files that stand for the devices, given the sample label of each."""
        for name, sample in devices.items():
            if sample == "hangs":
                os.mkfifo(self.root / name)
            else:
                (self.root / name).write_bytes((SAMPLES / f"{sample}.label").read_bytes())
        return self.python(
            f"os.chdir({str(self.root)!r}); os.walk = lambda _: [('', [], {list(devices)})]\n"
            "locate.device_number = lambda path, *_: os.stat(path).st_ino; locate.TIMEOUT = 2\n"
            "locate.PVC_PREFIX = 'rookery-'; os.path.realpath = lambda p: os.readlink(p) if os.path.islink(p) else p\n"
            f"print(locate.locate({OSD!r}, {hint!r}))")

    def test_labels_are_read_as_in_go(self) -> None:
        for name, want in json.loads((SAMPLES / "labels.json").read_text()).items():
            with self.subTest(name):
                got = json.loads(self.python(f"print(json.dumps(locate.read_label({str(SAMPLES / name)!r})))"))
                self.assertEqual(got and (got[0], got[2]), want and (want["uuid"], want["complete"]))

    def test_a_renamed_disk_is_found(self) -> None:
        self.assertEqual(self.locate("sda", sda="damaged", sdb="metadata", sdc="complete"), "sdc")

    def test_an_unfinished_osd_is_not_found(self) -> None:
        self.assertIn("no disk contains the OSD", self.locate("sda", sda="unfinished"))

    def test_only_the_hint_decides_between_copies(self) -> None:
        self.assertEqual(self.locate("sdb", sda="damaged", sdb="complete", sdc="complete"), "sdb")
        self.assertIn("sdb and sdc all contain", self.locate("sda", sda="damaged", sdb="complete", sdc="complete"))

    def test_a_link_leads_to_the_device_node(self) -> None:
        (self.root / "mpatha").symlink_to("sdc")
        self.assertEqual(self.locate("mpatha", sdb="complete", sdc="complete"), "sdc")

    def test_a_disk_that_hangs_hides_no_other_disk(self) -> None:
        self.assertEqual(self.locate("sda", sda="hangs", sdb="complete"), "sdb")

    def test_a_disk_that_hangs_is_named(self) -> None:
        self.assertIn("sdb gave no answer", self.locate("sda", sda="damaged", sdb="hangs"))

    def test_an_osd_on_a_pvc_looks_at_no_other_device(self) -> None:
        pvc = "rookery-data"
        self.assertEqual(self.locate(pvc, **{pvc: "complete", "dm-3": "complete"}), pvc)
        self.assertIn("the PVC", self.locate(pvc, **{pvc: "damaged", "dm-3": "complete"}))

    def test_which_devices_are_read(self) -> None:
        block = self.root / "block"
        for path, text in {
            "rbd0/rbd0p1/partition": "1", "dm-0/dm/uuid": "CRYPT-x", "dm-1/dm/uuid": "LVM-x",
            "loop0/loop/backing_file": "/dev/rbd0p1", "loop1/loop/backing_file": "/kubelet/volumeDevices/x",
            "loop2/loop/backing_file": "/srv/disk", "dm-2/dm/uuid": "LVM-y", "sda/sda1/partition": "1",
            "dm-3/dm/uuid": "mpath-x", "dm-4/dm/uuid": "part1-mpath-x", "dm-5/dm/suspended": "1",
        }.items():
            (block / path).parent.mkdir(parents=True, exist_ok=True)
            (block / path).write_text(text + "\n")
        stacked = {"dm-0": "rbd0/rbd0p1", "dm-1": "dm-0", "dm-2": "loop1", "dm-3": "sda", "dm-4": "dm-3"}
        for upper, lower in stacked.items():
            for folder, target in (block / upper / "slaves", block / lower), (block / lower / "holders", block / upper):
                folder.mkdir(exist_ok=True)
                (folder / target.name).symlink_to(target)
        for part in "rbd0/rbd0p1", "sda/sda1":
            (block / part.split("/")[1]).symlink_to(block / part)
        code = f"locate.BLOCK = b = locate.Path({str(block)!r})\n"
        code += "print(*sorted(d.name for d in b.iterdir() if locate.may_read(d.resolve(), locate.PARTITION)))"
        self.assertEqual(self.python(code), "dm-3 dm-4 loop2")

    def test_a_volume_has_grown_only_beyond_rounding(self) -> None:
        volume = self.root / "volume"
        volume.write_bytes((SAMPLES / "complete.label").read_bytes())
        for extra, want in ((1 << 20, "False"), (1 << 30, "True")):
            code = f"v = {str(volume)!r}; os.truncate(v, locate.read_label(v).size + {extra})"
            self.assertEqual(self.python(code + "; print(locate.has_grown(v))"), want)
