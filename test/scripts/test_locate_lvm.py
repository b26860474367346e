"""locate.py lvm, on files that stand for the devices."""

from __future__ import annotations

import sys

from sandbox import Sandbox


class PhysicalVolumes(Sandbox):
    def test_only_devices_with_a_label_in_the_first_four_sectors_are_listed(self) -> None:
        dev = self.root / "dev"
        dev.mkdir()
        for name, offset in {"usual": 512, "last": 1536, "too-late": 2048, "inside-a-sector": 8}.items():
            (dev / name).write_bytes(bytes(offset) + b"LABELONE" + bytes(4096))
        (dev / "empty").touch()
        code = f"""
import os, runpy, stat, sys
os.walk = lambda _: [({str(dev)!r}, [], os.listdir({str(dev)!r}))]
stat.S_ISBLK, lstat = lambda _: True, os.lstat
os.lstat = lambda path: os.stat_result(lstat(path), {{"st_rdev": os.makedev(4000, lstat(path).st_ino % 2**20)}})
sys.argv = ["locate.py", "lvm"]
runpy.run_path({str(self.scripts / "locate.py")!r}, run_name="__main__")
"""
        done = self.execute([sys.executable, "-IS", "-c", code])
        self.assertEqual(done.stdout, f"{dev}/last\n{dev}/usual\n", done.stderr)
