#!/usr/bin/env bash
# Installs an operator on a new lab and measures it. KEEP_LAB=1 leaves the lab running.
# usage: run.sh rookery IMAGE [STEP...] | run.sh rook FOLDER [STEP...]
set -euo pipefail
cd "$(dirname "$0")/../.."

export LAB_NAME=e2e DISKS=2
lab=hack/lab/lab

$lab tools
$lab ceph-image
[[ " $* " != *' old_bring_up '* ]] || $lab ceph-image trixie
$lab down
[ -n "${KEEP_LAB:-}" ] || trap '$lab down' EXIT
$lab up
if [ "$1" = rook ]; then
	namespace=rook-ceph deployment=rook-ceph-operator
	$lab load "$2/image.tar"
	for name in crds common operator; do $lab kubectl apply --server-side -f "$2/$name.yaml" >/dev/null; done
else
	namespace=rookery-system deployment=rookery-controller-manager
	$lab load dist/image.tar
	$lab exec make -s deploy IMG="$2" >/dev/null
	$lab kubectl -n $namespace create configmap rook-ceph-operator-config --from-literal ROOK_CEPH_ALLOW_LOOP_DEVICES=true
	$lab kubectl create namespace rook-ceph
fi
$lab kubectl -n $namespace rollout status "deployment/$deployment" --timeout 5m
# Wait, so that the operator's startup is not counted in the first step.
sleep 20
mkdir -p dist
hack/bench/measure.py "$namespace/$deployment" "${@:3}" | tee "dist/bench-$1.json"
