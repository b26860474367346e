"""locate.py reads the same sample labels as the Go code does."""

from __future__ import annotations

import json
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
            (self.root / name).write_bytes((SAMPLES / f"{sample}.label").read_bytes())
        return self.python(
            f"os.chdir({str(self.root)!r}); os.walk = lambda _: [('', [], {list(devices)})]\n"
            "locate.device_number = lambda path: os.stat(path).st_ino\n"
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

    def test_a_volume_has_grown_only_beyond_rounding(self) -> None:
        volume = self.root / "volume"
        volume.write_bytes((SAMPLES / "complete.label").read_bytes())
        for extra, want in ((1 << 20, "False"), (1 << 30, "True")):
            code = f"v = {str(volume)!r}; os.truncate(v, locate.read_label(v).size + {extra})"
            self.assertEqual(self.python(code + "; print(locate.has_grown(v))"), want)
