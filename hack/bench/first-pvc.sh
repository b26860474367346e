#!/usr/bin/env bash
# Times an installation on a new lab, from the first `helm install` to the first bound PVC.
# usage: CSI=FOLDER first-pvc.sh rookery | CSI=FOLDER first-pvc.sh rook FOLDER
set -euo pipefail
cd "$(dirname "$0")/../.."

export LAB_NAME=e2e DISKS=2 MORE_IMAGES=$CSI/images
lab=hack/lab/lab
install() { $lab exec helm install --namespace rook-ceph "$@" >/dev/null; }

$lab tools
$lab ceph-image
$lab down
[ -n "${KEEP_LAB:-}" ] || trap '$lab down' EXIT
$lab up
$lab kubectl create namespace rook-ceph
if [ "$1" = rook ]; then $lab load "$2/image.tar"; else $lab load dist/image.tar; fi

began=$(date +%s%3N)
if [ "$1" = rook ]; then
	install operator "$2/rook-ceph.tgz" -f hack/bench/values/operator.yaml
	$lab kubectl wait --for=condition=Established crds --all >/dev/null
	install drivers "$CSI/ceph-csi-drivers.tgz" -f "$2/ceph-csi-drivers-values.yaml" -f hack/bench/values/drivers.yaml
	install cluster "$2/rook-ceph-cluster.tgz" -f hack/bench/values/cluster.yaml
else
	install operator dist/charts/rookery-[0-9]*.tgz -f hack/bench/values/operator.yaml -f hack/bench/values/rookery.yaml
	$lab kubectl wait --for=condition=Established crds --all >/dev/null
	install cluster dist/charts/rookery-cluster-*.tgz -f hack/bench/values/cluster.yaml
fi
$lab kubectl apply -f - <<'END'
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: first}
spec: {storageClassName: ceph-block, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
END
$lab kubectl wait pvc/first --for='jsonpath={.status.phase}=Bound' --timeout=20m
jq -nc --argjson ms $(($(date +%s%3N) - began)) '{step: "first_pvc", seconds: ($ms / 1000)}' |
	tee "dist/bench-$1-first-pvc.json"
