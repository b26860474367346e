"""The benchmark's access to the lab's Kubernetes and Ceph."""

import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, Callable

HERE = Path(__file__).resolve().parent
LAB = str(HERE / "../lab/lab")
NS = "rook-ceph"

# Runs in a pod and keeps one connection, so that watching costs almost no CPU.
PROBE = r"""
import json, rados, sys, threading, time
c = rados.Rados(name="client.admin", conf={"mon_host": sys.argv[1], "key": sys.argv[2], "keyring": "/dev/null",
    "client_mount_timeout": "2", "rados_mon_op_timeout": "5", "rados_osd_op_timeout": "2"})
c.connect()
stop, waits = threading.Event(), []

def keep_writing(pool):
    # Unlike the questions, these writes never time out. The names spread them over all placement groups.
    conf = {"mon_host": sys.argv[1], "key": sys.argv[2], "keyring": "/dev/null"}
    with rados.Rados(name="client.admin", conf=conf) as patient, patient.open_ioctx(pool) as io:
        while not stop.wait(0.1):
            began = time.monotonic()
            io.write_full(f"writer-{len(waits) % 32}", bytes(4096))
            waits.append(time.monotonic() - began)

for line in sys.stdin:
    q = json.loads(line)
    try:
        if "start_writer" in q:
            stop.clear(), waits.clear()
            writer = threading.Thread(target=keep_writing, args=[q["start_writer"]], daemon=True)
            answer = writer.start()
        elif "stop_writer" in q:
            stop.set(), writer.join()
            answer = max(waits)
        elif "write" in q:
            with c.open_ioctx(q["write"]) as io:
                io.write_full("probe", b"kept")
                answer = io.read("probe") == b"kept"
                io.remove_object("probe")
        else:
            code, out, _ = c.mon_command(json.dumps({**q, "format": "json"}), b"")
            answer = json.loads(out) if code == 0 else None
    except rados.Error:
        answer = None
    print(json.dumps(answer), flush=True)
"""


def kubectl_argv(*args: str) -> list[str]:
    return [LAB, "kubectl", "-n", NS, *args]


def kubectl(*args: str, stdin: str | None = None) -> str:
    return subprocess.run(kubectl_argv(*args), input=stdin, text=True, stdout=subprocess.PIPE, check=True).stdout


def get(*args: str) -> Any:
    return json.loads(kubectl("get", *args, "--ignore-not-found", "-o", "json") or "{}")


def apply(kind: str, specs: dict[str, Any], version: str = "ceph.rook.io/v1") -> None:
    head = {"apiVersion": version, "kind": kind}
    items = [{**head, "metadata": {"name": name}, "spec": spec} for name, spec in specs.items()]
    kubectl("apply", "--server-side", "-f", "-", stdin=json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))


def patch_cluster(patch: Any, kind: str = "merge") -> None:
    kubectl("patch", "cephcluster", "rook-ceph", "--type", kind, "-p", json.dumps(patch))


def until(done: Callable[[], Any], limit: float = 1200, every: float = 0.2) -> None:
    deadline = time.monotonic() + limit
    while not done():
        if time.monotonic() > deadline:
            sys.exit(f"the step did not finish within {limit} s")
        time.sleep(every)


def ready(*what: str) -> None:
    def all_ready() -> bool:
        found = get(*what)
        return all(o.get("status", {}).get("phase") == "Ready" for o in found.get("items", [found]))

    until(all_ready, every=0.5)


class Ceph:
    """Connects as Rook's toolbox does: through the rook-ceph-mon Secret and the endpoints ConfigMap."""

    def __init__(self) -> None:
        self.probe: subprocess.Popen[str] | None = None

    def ask(self, **query: str) -> Any:
        if self.probe is None or self.probe.poll() is not None:
            mons = ",".join(m.split("=")[1] for m in get("cm", "rook-ceph-mon-endpoints")["data"]["data"].split(","))
            template = 'go-template={{index .data "ceph-secret" | base64decode}}'
            key = kubectl("get", "secret", "rook-ceph-mon", "-o", template)
            self.probe = subprocess.Popen(
                kubectl_argv("exec", "-i", "probe", "--", "python3", "-c", PROBE, mons, key),
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True,
            )
        assert self.probe.stdin and self.probe.stdout
        try:
            print(json.dumps(query), file=self.probe.stdin, flush=True)
        except BrokenPipeError:
            return None
        return json.loads(self.probe.stdout.readline() or "null")

    def has(self, osds: int) -> bool:
        s = self.ask(prefix="status")
        in_quorum = bool(s) and len(s["quorum_names"]) == 3
        return in_quorum and s["mgrmap"]["available"] and s["osdmap"]["num_up_osds"] == osds

    def clean(self) -> bool:
        s = self.ask(prefix="status")
        return bool(s) and all(p["state_name"].startswith("active+clean") for p in s["pgmap"]["pgs_by_state"])

    def longest_stall(self, during: Callable[[], None]) -> float:
        """The longest time that a write takes, at ten writes per second."""
        self.ask(start_writer="first")
        during()
        return round(float(self.ask(stop_writer="first")), 2)
