"""Runs the embedded scripts as a pod would, in a folder that acts as the container's root."""

from __future__ import annotations

import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path

TESTS = Path(__file__).resolve().parent
SCRIPTS = sorted(path for pattern in ("*.py", "*.sh") for path in (TESTS.parent.parent / "internal").rglob(pattern))
ABSOLUTE_PATH = re.compile(r"(?<![\w./}])/(?:rookery|etc|run|tmp|var)/")


class Sandbox(unittest.TestCase):
    """The scripts are in one folder, as in their ConfigMap, and their absolute paths lead into self.root."""

    def setUp(self) -> None:
        # The path of a socket must be short.
        folder = tempfile.TemporaryDirectory(dir="/tmp")
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name)
        for name in ("bin", "etc/ceph", "rookery/scripts", "run/ceph", "tmp", "var/log/ceph"):
            (self.root / name).mkdir(parents=True)
        self.scripts = self.root / "rookery/scripts"
        for script in SCRIPTS:
            text = ABSOLUTE_PATH.sub(lambda found: f"{self.root}{found[0]}", script.read_text())
            (self.scripts / script.name).write_text(text)
        (self.root / "bin/python3").symlink_to(sys.executable)
        self.env = {
            "PATH": f"{self.root}/bin:{os.defpath}", "SANDBOX": str(self.root),
            "ROOK_FSID": "fsid", "ROOK_CEPH_MON_HOST": "[v2:127.0.0.1:3300]", "ROOK_DAEMON_ID": "a",
        }

    def program(self, name: str, text: str) -> None:
        """Puts a shell script on the PATH."""
        path = self.root / "bin" / name
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)

    def fake(self, script: str, *names: str) -> None:
        """Replaces programs with a Python file of the tests, whose first argument is the program's name."""
        for name in names:
            self.program(name, f'exec python3 -IS "{TESTS / script}" {name} "$@"')

    def command(self, script: str, *args: str) -> list[str]:
        return [*([sys.executable, "-IS"] if script.endswith(".py") else ["bash"]), str(self.scripts / script), *args]

    def execute(self, command: list[str], stdin: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command, env=self.env, input=stdin, capture_output=True, text=True, timeout=120, check=False)

    def succeed(self, script: str, *args: str) -> str:
        """Returns the output."""
        done = self.execute(self.command(script, *args))
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def refuse(self, script: str, *args: str) -> str:
        """Returns the message."""
        done = self.execute(self.command(script, *args))
        self.assertNotEqual(done.returncode, 0, done.stdout)
        self.assertNotIn("Traceback", done.stderr)
        return done.stderr

    def admin_socket(self, daemon: str, reply: bytes) -> list[str]:
        """Answers like a daemon's admin socket. The list that it returns gains each command that is received."""
        commands: list[str] = []
        server = socket.socket(socket.AF_UNIX)
        server.bind(str(self.root / f"run/ceph/ceph-{daemon}.asok"))
        server.listen()
        self.addCleanup(server.close)

        def serve() -> None:
            while True:
                try:
                    client, _ = server.accept()
                except OSError:
                    return
                with client:
                    commands.append(json.loads(client.recv(4096).rstrip(b"\0"))["prefix"])
                    client.sendall(len(reply).to_bytes(4, "big") + reply)

        threading.Thread(target=serve, daemon=True).start()
        return commands
