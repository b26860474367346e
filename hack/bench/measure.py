#!/usr/bin/env python3
"""Time a ceph.rook.io operator on the lab. A step ends when Ceph confirms it, not only the operator's status.

usage: measure.py NAMESPACE/DEPLOYMENT [STEP...]

The operator must be installed, with no CephCluster yet. Prints one JSON line per step. See docs/performance.md.
"""

import glob
import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any, Callable

HERE = Path(__file__).resolve().parent
RUN = Path(os.environ.get("LAB_HOME", "/var/tmp/rookery-lab")) / "e2e"
CGROUP_V2 = Path("/sys/fs/cgroup/cgroup.controllers").exists()
NS = "rook-ceph"
DAEMONS = "app in (rook-ceph-mon,rook-ceph-mgr,rook-ceph-osd)"

# Runs in a pod and keeps one connection, so that watching costs almost no CPU.
PROBE = r"""
import json, rados, sys
c = rados.Rados(name="client.admin", conf={"mon_host": sys.argv[1], "key": sys.argv[2], "keyring": "/dev/null",
    "client_mount_timeout": "2", "rados_mon_op_timeout": "5", "rados_osd_op_timeout": "2"})
c.connect()
for line in sys.stdin:
    q = json.loads(line)
    try:
        if "write" in q:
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
    return [str(HERE / "../lab/lab"), "kubectl", "-n", NS, *args]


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


def daemon_pods() -> set[str]:
    return {p["metadata"]["uid"] for p in get("pods", "-l", DAEMONS)["items"]}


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


class Operator:
    """The CPU and anonymous memory of the operator's pod, child processes included, and its API requests."""

    def __init__(self, name: str) -> None:
        self.namespace, self.deployment = name.split("/")
        spec = get("deploy", self.deployment, "-n", self.namespace)["spec"]
        self.selector = ",".join(f"{k}={v}" for k, v in spec["selector"]["matchLabels"].items())
        self.user = f"system:serviceaccount:{self.namespace}:{spec['template']['spec']['serviceAccountName']}"
        self.peak = 0
        self.find()
        threading.Thread(target=self.sample, daemon=True).start()

    def find(self) -> None:
        uid = get("pods", "-n", self.namespace, "-l", self.selector)["items"][0]["metadata"]["uid"]
        root = "/sys/fs/cgroup" if CGROUP_V2 else "/sys/fs/cgroup/memory"
        self.cgroup = glob.glob(f"{root}/rookery-e2e-n*/kubepods/**/pod{uid}", recursive=True)[0]

    def sample(self) -> None:
        while True:
            try:
                stat = dict(line.split() for line in Path(self.cgroup, "memory.stat").read_text().splitlines())
                self.peak = max(self.peak, int(stat["anon" if CGROUP_V2 else "total_rss"]))
            except OSError:  # the pod is being replaced
                pass
            time.sleep(0.1)

    def cpu(self) -> float:
        if CGROUP_V2:
            return int(Path(self.cgroup, "cpu.stat").read_text().split()[1]) / 1e6
        return int(Path(self.cgroup.replace("/memory/", "/cpuacct/"), "cpuacct.usage").read_text()) / 1e9

    def requests(self) -> tuple[int, int]:
        """Count the reads and writes so far, without watches and leader election."""
        lines = (RUN / "log/audit.json").read_text().split("\n")[:-1]  # the last line may be incomplete
        own = [e for e in map(json.loads, lines) if e["user"]["username"] == self.user]
        verbs = [e["verb"] for e in own if e["verb"] != "watch" and e.get("objectRef", {}).get("resource") != "leases"]
        reads = sum(v in ("get", "list") for v in verbs)
        return reads, len(verbs) - reads


POOL: dict[str, object] = {"replicated": {"size": 3}, "parameters": {"pg_num": "4", "pg_autoscale_mode": "off"}}
# Rook gives RGW pools pg_num_min 8.
RGW_POOL: dict[str, object] = {**POOL, "parameters": {"pg_num": "8", "pg_autoscale_mode": "off"}}


def bring_up(ceph: Ceph) -> None:
    kubectl("apply", "-f", str(HERE / "cluster.yaml"))
    apply("CephBlockPool", {"first": POOL})
    until(lambda: get("cm", "rook-ceph-mon-endpoints").get("data", {}).get("data") and get("secret", "rook-ceph-mon"),
          every=1)
    until(lambda: ceph.has(osds=3) and ceph.ask(write="first"), every=0.5)
    ready("cephcluster")
    ready("cephblockpool")


def ten_pools(ceph: Ceph) -> None:
    apply("CephBlockPool", {f"p{i}": POOL for i in range(10)})
    ready("cephblockpool")
    until(lambda: all(ceph.ask(write=f"p{i}") for i in range(10)))


def fifty_clients(ceph: Ceph) -> None:
    apply("CephClient", {f"c{i}": {"caps": {"mon": "profile rbd", "osd": "profile rbd pool=first"}} for i in range(50)})
    ready("cephclient")
    until(lambda: all(ceph.ask(prefix="auth get", entity=f"client.c{i}") for i in range(50)))


def config_change(ceph: Ceph) -> None:
    patch_cluster({"spec": {"cephConfig": {"osd": {"osd_max_scrubs": "5"}}}})
    until(lambda: ("osd_max_scrubs", "5") in [(o["name"], o["value"]) for o in ceph.ask(prefix="config dump") or []])


def add_disk(ceph: Ceph) -> None:
    disk = {"name": "/dev/loop312"}
    patch_cluster([{"op": "add", "path": "/spec/storage/nodes/0/devices/-", "value": disk}], "json")
    until(lambda: ceph.has(osds=4))


def repair_drift(ceph: Ceph) -> None:
    kubectl("delete", "deploy", "rook-ceph-osd-0", "--cascade=foreground")
    until(lambda: get("deploy", "rook-ceph-osd-0"), every=0.5)
    until(lambda: ceph.has(osds=4))


def rolling_restart(ceph: Ceph) -> None:
    old = daemon_pods()
    patch_cluster({"spec": {"annotations": {"all": {"lab.example/rolled": "1"}}}})
    until(lambda: not old & daemon_pods(), every=1)
    until(lambda: ceph.has(osds=4) and ceph.clean())


def filesystem(ceph: Ceph) -> None:
    spec = {"metadataPool": POOL, "dataPools": [POOL], "metadataServer": {"activeCount": 1}}
    apply("CephFilesystem", {"files": spec})
    ready("cephfilesystem")
    until(lambda: any(
        m["status"] == "up:active" for m in (ceph.ask(prefix="status") or {}).get("fsmap", {}).get("by_rank", [])))


def keys_in(secret: str, *names: str) -> str:
    template = ":".join("{{.data.%s | base64decode}}" % name for name in names)
    return kubectl("get", "secret", secret, "-o", f"go-template={template}")


def put(store: str, keys: str, *paths: str) -> None:
    """Creates buckets and empty objects over S3, in order."""
    urls = [f"http://rook-ceph-rgw-{store}.{NS}.svc:8080/{path}" for path in paths]
    curl = ["curl", "-sf", "--fail-early", "-m5", "-XPUT", "-HContent-Length:0", "--aws-sigv4", "aws:amz:us-east-1:s3"]
    command = kubectl_argv("exec", "probe", "--", *curl, "-u", keys, *urls)
    until(lambda: subprocess.run(command, capture_output=True).returncode == 0, every=1)


def object_store(ceph: Ceph) -> None:
    spec = {"metadataPool": RGW_POOL, "dataPool": RGW_POOL, "gateway": {"port": 8080, "instances": 1}}
    apply("CephObjectStore", {"s3": spec})
    apply("CephObjectStoreUser", {"u": {"store": "s3"}})
    ready("cephobjectstoreuser")
    put("s3", keys_in("rook-ceph-object-user-s3-u", "AccessKey", "SecretKey"), "b-1")


def multisite_store(ceph: Ceph) -> None:
    apply("CephObjectRealm", {"realm": {}})
    apply("CephObjectZoneGroup", {"group": {"realm": "realm"}})
    apply("CephObjectZone", {"zone": {"zoneGroup": "group", "metadataPool": RGW_POOL, "dataPool": RGW_POOL}})
    apply("CephObjectStore", {"zoned": {"zone": {"name": "zone"}, "gateway": {"port": 8080, "instances": 1}}})
    apply("CephObjectStoreUser", {"z": {"store": "zoned"}})
    ready("cephobjectstoreuser")
    put("zoned", keys_in("rook-ceph-object-user-zoned-z", "AccessKey", "SecretKey"), "b-1", "b-1/first")


def hundred_claims(ceph: Ceph) -> None:
    storage_class = {
        "apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": {"name": "buckets"},
        "provisioner": f"{NS}.ceph.rook.io/bucket", "parameters": {"objectStoreName": "s3", "objectStoreNamespace": NS},
    }
    kubectl("apply", "-f", "-", stdin=json.dumps(storage_class))
    claims = {f"claim-{i}": {"storageClassName": "buckets", "bucketName": f"claim-{i}"} for i in range(100)}
    apply("ObjectBucketClaim", claims, "objectbucket.io/v1alpha1")
    kubectl("wait", "obc/claim-99", "--for=jsonpath={.status.phase}=Bound", "--timeout=20m")
    until(lambda: kubectl("get", "obc", "-ojsonpath={.items[*].status.phase}").split() == ["Bound"] * 100, every=0.5)
    put("s3", keys_in("claim-99", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"), "claim-99/first")


def idle(ceph: Ceph) -> None:
    time.sleep(180)


STEPS = [bring_up, ten_pools, fifty_clients, config_change, add_disk, repair_drift, rolling_restart, filesystem,
         object_store, multisite_store, hundred_claims, idle]


def settle(operator: Operator) -> None:
    """Wait until the operator is idle for 15 seconds, so that a step's remaining work counts toward that step."""
    for _ in range(40):
        before = operator.cpu()
        time.sleep(15)
        if operator.cpu() - before < 0.5:
            return


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    operator, ceph = Operator(sys.argv[1]), Ceph()
    if not get("pod", "probe"):
        kubectl("run", "probe", "--image=lab.local/ceph:forky", "--command", "--", "sleep", "infinity")
    kubectl("wait", "--for=condition=Ready", "pod/probe", "--timeout=120s")
    for step in STEPS:
        if sys.argv[2:] and step.__name__ not in sys.argv[2:]:
            continue
        cpu, (reads, writes), operator.peak = operator.cpu(), operator.requests(), 0
        start = time.monotonic()
        step(ceph)
        seconds = time.monotonic() - start
        if step is not idle:
            settle(operator)
        all_reads, all_writes = operator.requests()
        print(json.dumps({
            "step": step.__name__, "seconds": round(seconds, 1), "cpu_seconds": round(operator.cpu() - cpu, 1),
            "peak_mib": operator.peak >> 20, "api_reads": all_reads - reads, "api_writes": all_writes - writes,
        }), flush=True)


if __name__ == "__main__":
    main()
