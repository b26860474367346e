"""rotate.py, on log files and an admin socket."""

from __future__ import annotations

import gzip
import os
import sys

from sandbox import Sandbox


class Rotate(Sandbox):
    def setUp(self) -> None:
        super().setUp()
        self.logs = self.root / "var/log/ceph"

    def rotate(self, limit: int) -> None:
        """Runs one round: the script ends where it would sleep."""
        code = f"import sys, time; sys.path.insert(0, {str(self.scripts)!r}); time.sleep = lambda _: sys.exit()\n"
        code += f"import rotate; rotate.main('daily', '{limit}')"
        done = self.execute([sys.executable, "-IS", "-c", code])
        self.assertEqual(done.returncode, 0, done.stderr)

    def archives(self) -> dict[str, bytes]:
        return {path.name: gzip.decompress(path.read_bytes()) for path in self.logs.glob("*.gz")}

    def test_rotates_by_size_and_tells_the_daemons(self) -> None:
        commands = self.admin_socket("osd.0", b"{}")
        (self.root / "run/ceph/ceph-osd.1.asok").touch()
        (self.logs / "big.log").write_text("more than the limit")
        (self.logs / "small.log").write_text("less")
        self.rotate(10)
        self.assertEqual(self.archives(), {"big.log.1.gz": b"more than the limit"})
        self.assertEqual(commands, ["log reopen"])

    def test_rotates_by_age(self) -> None:
        (self.logs / "a.log").write_text("old")
        self.rotate(0)
        self.assertEqual(self.archives(), {})
        os.utime(self.logs / ".a.log.rotated", (0, 0))
        self.rotate(0)
        self.assertEqual(self.archives(), {"a.log.1.gz": b"old"})

    def test_finishes_an_interrupted_round_and_keeps_seven(self) -> None:
        for age in range(1, 8):
            (self.logs / f"a.log.{age}.gz").write_bytes(gzip.compress(b"%d" % age))
        (self.logs / "a.log.1").write_text("0")
        self.rotate(0)
        self.assertEqual(self.archives(), {f"a.log.{age + 1}.gz": b"%d" % age for age in range(7)})
