#!/usr/bin/env -S python3 -B
"""Time a ceph.rook.io operator on the lab.

usage: measure.py NAMESPACE/DEPLOYMENT [STEP...]

The operator must be installed, with no CephCluster yet. Prints one JSON line per step. See docs/performance.md.
"""

import glob
import json
import os
import sys
import threading
import time
from pathlib import Path

from lab import Ceph, get, kubectl
from steps import ALL, USUAL, idle, mon_failover

RUN = Path(os.environ.get("LAB_HOME", "/var/tmp/rookery-lab")) / "e2e"
CGROUP_V2 = Path("/sys/fs/cgroup/cgroup.controllers").exists()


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
        pod = get("pods", "-n", self.namespace, "-l", self.selector)["items"][0]
        uid, self.node = pod["metadata"]["uid"], pod["spec"]["nodeName"]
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
    if unknown := set(sys.argv[2:]) - {step.__name__ for step in ALL}:
        sys.exit(f"there is no step {', '.join(sorted(unknown))}; docs/performance.md lists the steps")
    operator, ceph = Operator(sys.argv[1]), Ceph()
    if not get("pod", "probe"):
        kubectl("run", "probe", "--image=lab.local/ceph:forky", "--overrides",
                json.dumps({"spec": {"nodeName": operator.node}}), "--command", "--", "sleep", "infinity")
    kubectl("wait", "--for=condition=Ready", "pod/probe", "--timeout=120s")
    for step in [s for s in ALL if s.__name__ in sys.argv[2:]] or USUAL:
        cpu, (reads, writes), operator.peak = operator.cpu(), operator.requests(), 0
        start = time.monotonic()
        figures = step(ceph) or {}
        seconds = time.monotonic() - start
        if step not in (idle, mon_failover):
            settle(operator)
        all_reads, all_writes = operator.requests()
        print(json.dumps({
            "step": step.__name__, "seconds": round(seconds, 1), "cpu_seconds": round(operator.cpu() - cpu, 2),
            "peak_mib": operator.peak >> 20, "api_reads": all_reads - reads, "api_writes": all_writes - writes,
            **figures,
        }), flush=True)


if __name__ == "__main__":
    main()
