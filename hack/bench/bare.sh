#!/usr/bin/env bash
# Times the daemons of the step bring_up without Kubernetes. The OSDs use sparse files, and all processes end with
# their process namespace.
set -euo pipefail
cd "$(dirname "$0")/../.."

root=$(hack/lab/lab ceph-root)
work=$(mktemp -d -p "$root/tmp")
trap 'rm -rf "$work"' EXIT
cp hack/bench/bare.py "$work"
# shellcheck disable=SC2016 # the text of a script
CEPH_LIB=/usr/local/lib/ceph PATH=/usr/sbin:/usr/bin timeout -s KILL 5m unshare --net --pid --kill-child --root "$root" \
	--mount-proc sh -ec 'ip link set lo up; exec python3 -B "$0/bare.py" "$0"' "${work#"$root"}"
