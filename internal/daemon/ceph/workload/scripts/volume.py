"""Runs ceph-volume, which owns the format of OSDs on LVM, with limits.

volume.py ARG...        runs ceph-volume with these arguments
volume.py forget UUID   purges an OSD that an interrupted ceph-volume has registered; the mons refuse if it has ever run

LVM sees only the devices that $ROOKERY_LVM_DEVICES lists, one on each line. Each program that ceph-volume starts is
checked first, for two reasons. After a failure, ceph-volume wipes every OSD with the same numeric id, of any cluster.
It also passes keys as arguments, which every user of the node can read.
"""

from __future__ import annotations

import contextlib
import importlib
import io
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

KEYRING = "/rookery/keyring/keyring"
DISK_KEY = "/rookery/keyring/disk-key"
OVERRIDE = "/etc/ceph/ceph.conf"
DESTRUCTIVE = {"blkdiscard", "dd", "lvremove", "nvme", "parted", "pvremove", "sgdisk", "vgremove", "wipefs"}
KEY_TAG = re.compile(r"ceph\.cephx_lockbox_secret=.")
KEY = re.compile(r"[A-Za-z0-9+/]{38,}={1,2}|A[Qg][A-Za-z0-9+/]{38,}")
# The pod has the node's /dev, but not its LVM settings, and cannot wait for the node's udev.
LVM_SETTINGS = """
devices { use_devicesfile=0 obtain_device_list_from_udev=0 hints="none" global_filter=[%s"r|.*|"] }
activation { udev_sync=0 udev_rules=0 monitoring=0 }
backup { backup=0 archive=0 }
"""


def guard(command: list[str]) -> tuple[list[str], str]:
    """Returns the command to run in the place of one of ceph-volume's, and the text for its input, if any."""
    program = os.path.basename(command[0])
    if program in DESTRUCTIVE or {"purge-new", "zap-device"}.intersection(command):
        raise RuntimeError("ceph-volume has failed; its own cleanup is not allowed, and the operator will try again")
    if program == "ceph-authtool" and "--add-key" in command:
        name, key = (command[command.index(flag) + 1] for flag in ("--name", "--add-key"))
        with open(os.open(command[1], os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as keyring:
            keyring.write(f"[{name}]\n\tkey = {key}\n")
        return ["true"], ""
    if program == "ceph" and "config-key" in command and os.path.exists(DISK_KEY):
        # During a recovery there are no mons to ask for the key.
        return ["cat", DISK_KEY], ""
    if program == "lvchange" and any(KEY_TAG.match(word) for word in command):
        # LVM allows no blank or quote in a tag or a name, so its shell splits the line into the same words.
        return ["lvm"], " ".join([program, *command[1:]]) + "\n"
    if program == "cryptsetup" and "luksFormat" in command:
        # The key is random, so a costly key derivation would protect nothing, and need 1 GiB at each start.
        return [command[0], "--pbkdf", "pbkdf2", "--pbkdf-force-iterations", "1000", *command[1:]], ""
    return command, ""


def install_guard(environment: dict[str, str]) -> None:
    class Guarded(subprocess.Popen[bytes]):
        def __init__(self, args: list[str], **options: Any) -> None:
            command, text = guard(list(args))
            with open(os.memfd_create("input"), "w+") as memory:
                if text:
                    memory.write(text)
                    memory.seek(0)
                    options["stdin"] = memory
                options["env"] = environment
                super().__init__(command, **options)

    vars(subprocess)["Popen"] = Guarded


def configure(folder: Path) -> dict[str, str]:
    """Writes the settings of LVM and Ceph, and returns the environment for their programs."""
    disks = (re.sub(r"[^\w/-]", ".", path) for path in os.environ["ROOKERY_LVM_DEVICES"].splitlines())
    (folder / "lvm.conf").write_text(LVM_SETTINGS % "".join(f'"a|^{path}$|",' for path in disks))
    # ceph-volume's parser refuses some files that Ceph accepts, so only Ceph's programs get the administrator's file.
    (folder / "ceph.conf").write_text(f"[global]\nfsid = {os.environ['ROOK_FSID']}\n")
    os.environ.update(CEPH_CONF=str(folder / "ceph.conf"), CEPH_VOLUME_ALLOW_LOOP_DEVICES="true")
    return {
        **os.environ,
        "CEPH_CONF": OVERRIDE if os.path.exists(OVERRIDE) else os.environ["CEPH_CONF"],
        "CEPH_ARGS": f"{os.environ.get('CEPH_ARGS', '')} --mon-host={os.environ['ROOK_CEPH_MON_HOST']}".strip(),
        "LVM_SYSTEM_DIR": str(folder),
        "LVM_SUPPRESS_FD_WARNINGS": "1",
        # The device mapper's library then creates the device nodes itself.
        "DM_DISABLE_UDEV": "1",
        # Without a home, LVM's shell stores no history.
        "HOME": os.devnull,
    }


def forget(uuid: str, environment: dict[str, str]) -> None:
    def ceph(*words: str) -> str:
        command = ["ceph", "--name", "client.bootstrap-osd", "--keyring", KEYRING, "osd", *words]
        return subprocess.check_output(command, env=environment, text=True).strip()

    # For a UUID that the mons know, "osd new" only prints the id.
    ceph("purge-new", "osd." + ceph("new", uuid), "--yes-i-really-mean-it")


def main(args: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        environment = configure(Path(folder))
        if args[0] == "forget":
            return forget(args[1], environment)
        if "prepare" in args:
            bootstrap = Path("/var/lib/ceph/bootstrap-osd/ceph.keyring")
            bootstrap.parent.mkdir(parents=True, exist_ok=True)
            bootstrap.unlink(missing_ok=True)
            bootstrap.symlink_to(KEYRING)
            # ceph-osd --mkfs runs as the user ceph, and aborts if it cannot create this directory.
            Path("/run/ceph").mkdir(parents=True, exist_ok=True)
        if "activate" in args:
            # Before Ceph 20, ceph-volume expects the node to have done this. It reports a volume that is missing.
            tag = "@ceph.osd_fsid=" + args[-1]
            subprocess.run(["lvm", "lvchange", "--activate", "y", tag], env=environment, check=False)
        install_guard(environment)
        output = io.StringIO()
        try:
            # ceph-volume's log has every command line, with the keys.
            sys.argv = ["ceph-volume", "--log-path", os.devnull, *args]
            with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
                importlib.import_module("ceph_volume.main").Volume()
        finally:
            print(KEY.sub("[key]", output.getvalue()), end="")


if __name__ == "__main__":
    main(sys.argv[1:])
