"""fake_volume_tools.py ARG...: runs volume.py, and answers in the place of each program that volume.py lets through.

Each command is appended to $SANDBOX/commands as JSON, with its input. The program that $FAILS names fails.
"""

from __future__ import annotations

import base64
import importlib
import io
import json
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(os.environ["SANDBOX"])


def answer(program: str, args: list[str]) -> str:
    if program == "ceph-authtool":
        # Keys that start alike can be found in any text.
        return "AQCsecret" + base64.b64encode(os.urandom(22)).decode()[:29] + "=="
    if program == "cryptsetup" and "--version" in args:
        return "cryptsetup 2.7.2\n"
    if program == "lvs":
        name = "db" if "lv_name=db" in " ".join(args) else "block"
        return f"ceph.osd_id=7,ceph.type={name};{ROOT}/{name};{name};vg;{name}-uuid;8589934592\n"
    if program == "ceph" and "new" in args:
        return "7\n"
    return "{}" if "--dump-json-metadata" in args else ""


class Recorded(subprocess.Popen[bytes]):
    def __init__(self, args: list[str], **options: Any) -> None:
        program, stdin = os.path.basename(args[0]), options.get("stdin")
        text = os.read(stdin.fileno(), 1 << 16).decode() if isinstance(stdin, io.IOBase) else ""
        with (ROOT / "commands").open("a") as log:
            print(json.dumps({"args": [program, *args[1:]], "input": text}), file=log)
        code = int(program == os.environ.get("FAILS"))
        super().__init__(["/bin/sh", "-c", f'printf %s "$0"; exit {code}', answer(program, args)], **options)


def main() -> None:
    vars(subprocess)["Popen"] = Recorded
    # Python from conda-forge is built without this function.
    vars(os).setdefault("memfd_create", lambda _: tempfile.mkstemp(dir=ROOT)[0])
    sys.path.insert(0, str(ROOT / "packages"))
    if (ROOT / "packages/ceph_volume/util").exists():
        # These would look at the machine's own disks and users.
        validators, system = (importlib.import_module("ceph_volume.util." + n) for n in ("arg_validators", "system"))
        validators.ValidDevice.__call__ = validators.ValidDataDevice.__call__ = lambda _, path: path
        vars(system)["get_ceph_user_ids"] = lambda: (os.getuid(), os.getgid())
    runpy.run_path(str(ROOT / "rookery/scripts/volume.py"), run_name="__main__")


if __name__ == "__main__":
    main()
