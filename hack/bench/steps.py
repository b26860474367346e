"""The steps of the benchmark. A step ends when Ceph confirms it, not only the operator's status."""

import json
import subprocess
import time
from typing import Callable, TypedDict

from lab import HERE, LAB, NS, Ceph, apply, get, kubectl, kubectl_argv, patch_cluster, ready, until


class Figures(TypedDict, total=False):
    """What a step measures itself."""

    seconds: float
    stall_seconds: float


DAEMONS = "app in (rook-ceph-mon,rook-ceph-mgr,rook-ceph-osd)"
# As in cluster.yaml.
MON_TIMEOUT = 60
POOL: dict[str, object] = {"replicated": {"size": 3}, "parameters": {"pg_num": "4", "pg_autoscale_mode": "off"}}
# Rook gives RGW pools pg_num_min 8.
RGW_POOL: dict[str, object] = {**POOL, "parameters": {"pg_num": "8", "pg_autoscale_mode": "off"}}


def bring_up(ceph: Ceph, suite: str = "forky") -> None:
    kubectl("apply", "-f", "-", stdin=(HERE / "cluster.yaml").read_text().replace(":forky", f":{suite}"))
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


def daemon_pods() -> set[str]:
    return {p["metadata"]["uid"] for p in get("pods", "-l", DAEMONS)["items"]}


def restart_all(ceph: Ceph, spec: dict[str, object], osds: int) -> Figures:
    def restart() -> None:
        old = daemon_pods()
        patch_cluster({"spec": spec})
        until(lambda: not old & daemon_pods(), every=1)
        until(lambda: ceph.has(osds) and ceph.clean())

    return {"stall_seconds": ceph.longest_stall(restart)}


def rolling_restart(ceph: Ceph) -> Figures:
    return restart_all(ceph, {"annotations": {"all": {"lab.example/rolled": "1"}}}, osds=4)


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


def spare_node() -> str:
    """The last node with one mon, and without the probe, which runs next to the operator."""
    nodes = [pod["spec"]["nodeName"] for pod in get("pods", "-l", "app=rook-ceph-mon")["items"]]
    return str(max(n for n in nodes if nodes.count(n) == 1 and n != get("pod", "probe")["spec"]["nodeName"]))


def drain(ceph: Ceph) -> Figures:
    # The node of the leading mon is the worst to drain.
    leader = ceph.ask(prefix="quorum_status")["quorum_leader_name"]
    node = get("pods", "-l", f"app=rook-ceph-mon,mon={leader}")["items"][0]["spec"]["nodeName"]

    def drain_and_return() -> None:
        kubectl("drain", node, "--pod-selector", "app in (rook-ceph-mon,rook-ceph-osd)", "--delete-emptydir-data")
        # This is long enough for Ceph to notice by itself that an OSD is gone.
        time.sleep(40)
        kubectl("uncordon", node)
        until(lambda: ceph.has(osds=4) and ceph.clean())

    return {"stall_seconds": ceph.longest_stall(drain_and_return)}


def mon_failover(ceph: Ceph) -> Figures:
    def mons() -> tuple[int, int]:
        status = ceph.ask(prefix="status")
        return (len(status["quorum_names"]), status["monmap"]["num_mons"]) if status else (0, 0)

    subprocess.run([LAB, "stop", spare_node()[1:]], check=True, stdout=subprocess.DEVNULL)
    until(lambda: mons() == (2, 3))
    due = time.monotonic() + MON_TIMEOUT
    until(lambda: mons() == (3, 3))
    return {"seconds": round(time.monotonic() - due, 1)}


def old_bring_up(ceph: Ceph) -> None:
    bring_up(ceph, "trixie")


def upgrade(ceph: Ceph) -> Figures:
    figures = restart_all(ceph, {"cephVersion": {"image": "lab.local/ceph:forky"}}, osds=3)
    until(lambda: (ceph.ask(prefix="osd dump") or {}).get("require_osd_release") == "tentacle")
    return figures


Step = Callable[[Ceph], Figures | None]
# These steps run unless others are named. mon_failover leaves a node powered off.
USUAL: list[Step] = [bring_up, ten_pools, fifty_clients, config_change, add_disk, repair_drift, rolling_restart,
                     filesystem, object_store, multisite_store, hundred_claims, idle, drain, mon_failover]
ALL: list[Step] = [*USUAL, old_bring_up, upgrade]
