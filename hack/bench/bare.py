"""bare.py FOLDER: starts the benchmark's daemons as plain processes, and prints the time to the first write.

It runs inside the Ceph image, in a network and a process namespace of its own. See bare.sh.
"""

import importlib
import json
import os
import subprocess
import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

# Only the Ceph image has this module, and it has no type annotations.
rados = importlib.import_module("rados")
FOLDER, FSID, MONS = Path(sys.argv[1]), str(uuid.uuid4()), "abc"
KEYRING, MON_MAP = str(FOLDER / "keyring"), str(FOLDER / "monmap")
ADDRESSES = [f"[v2:127.0.0.1:{3300 + i}]" for i in range(len(MONS))]


def run(*argv: str) -> None:
    subprocess.run(argv, check=True, capture_output=True)


def start(*argv: str) -> None:
    subprocess.Popen([*argv, "--foreground"], stderr=subprocess.DEVNULL)


def start_mon(name: str) -> None:
    data = ("--id", name, "--mon-data", str(FOLDER / f"mon-{name}"), "--keyring", KEYRING)
    run("ceph-mon", "--mkfs", "--monmap", MON_MAP, *data)
    start("ceph-mon", *data)


def ask(cluster: Any, **command: object) -> Any:
    code, reply, error = cluster.mon_command(json.dumps({**command, "format": "json"}), b"")
    if code != 0:
        sys.exit(f"ceph {command['prefix']}: {error}")
    return json.loads(reply or "null")


def create_key(cluster: Any, entity: str, *caps: str) -> str:
    [user] = ask(cluster, prefix="auth get-or-create", entity=entity, caps=caps)
    (FOLDER / entity).write_text(f"[{entity}]\nkey = {user['key']}\n")
    return str(FOLDER / entity)


def start_mgr(cluster: Any) -> None:
    keyring = create_key(cluster, "mgr.a", "mon", "allow profile mgr", "osd", "allow *", "mds", "allow *")
    start("ceph-mgr", "--id", "a", "--keyring", keyring, "--mgr-data", str(FOLDER))


def start_osd(cluster: Any) -> None:
    osd_uuid = str(uuid.uuid4())
    osd = str(ask(cluster, prefix="osd new", uuid=osd_uuid)["osdid"])
    caps = ["mon", "allow profile osd", "mgr", "allow profile osd", "osd", "allow *"]
    keyring = create_key(cluster, f"osd.{osd}", *caps)
    (FOLDER / osd).mkdir()
    data = ("--id", osd, "--osd-data", str(FOLDER / osd), "--keyring", keyring)
    run("ceph-osd", "--mkfs", "--osd-uuid", osd_uuid, "--bluestore-block-size", str(10 << 30), *data)
    start("ceph-osd", "--crush-location", f"root=default host=n{osd}", "--public-addr", "127.0.0.1", *data)


def create_pool(cluster: Any) -> None:
    ask(cluster, prefix="osd pool create", pool="first", pg_num=4, pgp_num=4, size=3, autoscale_mode="off")


def main() -> None:
    (FOLDER / "ceph.conf").write_text(
        f"[global]\nfsid = {FSID}\nmon_host = {' '.join(ADDRESSES)}\nlog_to_file = false\nadmin_socket =\n"
        f"mon_cluster_log_to_file = false\nrun_dir = {FOLDER}\nmon_data_avail_warn = 1\nms_bind_msgr1 = false\n"
        "mon_client_hunt_interval = 0.5\n")
    os.environ["CEPH_CONF"] = str(FOLDER / "ceph.conf")
    began = time.monotonic()
    run("ceph-authtool", "--create-keyring", KEYRING, "--gen-key", "-n", "mon.", "--cap", "mon", "allow *")
    everything = [word for service in ("mon", "mgr", "osd") for word in ("--cap", service, "allow *")]
    run("ceph-authtool", KEYRING, "--gen-key", "-n", "client.admin", *everything)
    members = [word for name, address in zip(MONS, ADDRESSES) for word in ("--addv", name, address)]
    run("monmaptool", "--create", "--enable-all-features", "--fsid", FSID, *members, MON_MAP)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(start_mon, MONS))
        with rados.Rados(conffile=os.environ["CEPH_CONF"], conf={"keyring": KEYRING}) as cluster:
            starts = [pool.submit(start_mgr, cluster), *(pool.submit(start_osd, cluster) for _ in range(3))]
            for started in starts:
                started.result()
            while ask(cluster, prefix="osd stat")["num_up_osds"] < 3:
                time.sleep(0.1)
            create_pool(cluster)
            with cluster.open_ioctx("first") as io:
                io.write_full("probe", b"kept")
            while not ask(cluster, prefix="mgr stat")["available"]:
                time.sleep(0.1)
            print(json.dumps({"step": "bare_bring_up", "seconds": round(time.monotonic() - began, 1)}), flush=True)


if __name__ == "__main__":
    main()
