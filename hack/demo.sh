#!/usr/bin/env bash
# demo.sh IMAGE: starts a lab, deploys the operator and Ceph, then writes an RBD image and reads it back.
# It is safe to run again.
set -euo pipefail
cd "$(dirname "$0")/.."

export LAB_NAME=demo
lab=hack/lab/lab
step() { printf '\n==> [%3ds] %s\n' "$SECONDS" "$*"; }
in_ceph() { $lab kubectl -n rook-ceph "$@"; }

# follow RESOURCE: prints each change to the resource's status until it is Ready.
follow() {
	local now last='' deadline=$((SECONDS + 600))
	while now=$(in_ceph get "$1" -o 'jsonpath={.status.phase}: {.status.message}'); do
		[ "$now" = "$last" ] || [ "$now" = ': ' ] || echo "    $1 is $now"
		last=$now
		[[ $now != Ready:* ]] || return 0
		((SECONDS < deadline)) || break
		sleep 1
	done
	echo "$1 did not become Ready; see: $lab kubectl -n rook-ceph describe $1" >&2
	return 1
}

if [ "$(uname)" != Linux ] || ((EUID != 0)); then
	echo 'the demo needs Linux and root, for namespaces and loop devices' >&2
	exit 1
fi

step "Installing Kubernetes and containerd for the lab"
$lab tools
step "Building the Ceph image"
$lab ceph-image
step "Building the operator's image"
make -s image-archive IMG="$1"
step "Starting a cluster of three nodes"
$lab up
$lab load dist/image.tar
step "Deploying the operator"
$lab exec make -s deploy IMG="$1"
# On a second run the image tag is the same, but the code may differ. This annotation restarts the operator if it does.
$lab kubectl -n rookery-system patch deployment rookery-controller-manager \
	-p "{\"spec\":{\"template\":{\"metadata\":{\"annotations\":{\"rookery.io/build\":\"$(sha256sum <bin/manager | cut -c1-16)\"}}}}}"
$lab kubectl -n rookery-system rollout status deployment/rookery-controller-manager --timeout=180s

step "Creating a Ceph cluster, a pool and a user (hack/demo.yaml)"
$lab kubectl apply --server-side --force-conflicts -f hack/demo.yaml
for resource in cephcluster/rook-ceph cephblockpool/demo cephclient/demo; do follow $resource; done

step "Writing an RBD image and reading it back"
in_ceph wait --for=condition=Ready pod/client --timeout=180s
in_ceph exec -i client -- bash -euo pipefail <<'END'
head -c 16M /dev/urandom >/tmp/written
if rbd ls demo | grep -qx hello; then rbd rm --no-progress demo/hello; fi
rbd import --no-progress /tmp/written demo/hello
written=$(sha256sum </tmp/written)
read_back=$(rbd export --no-progress demo/hello - | sha256sum)
echo "    written   ${written%% *}"
echo "    read back ${read_back%% *}"
[ "$written" = "$read_back" ]
END

step "Done: the data came back unchanged"
cat <<END

Look around:
    $lab kubectl -n rook-ceph get cephcluster,cephblockpool,cephclient,pods
    $lab kubectl -n rook-ceph describe cephcluster
    $lab kubectl -n rook-ceph exec client -- ceph status
    $lab kubectl -n rookery-system logs deployment/rookery-controller-manager

Take it down, with its disks:
    make demo-down
END
