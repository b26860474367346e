#!/usr/bin/env bash
# e2e.sh IMAGE LABEL [TEST_FLAG...]: runs the end-to-end specs that have LABEL on a new lab, with dist/image.tar.
# KEEP_LAB=1 leaves the lab running.
set -euo pipefail
cd "$(dirname "$0")/.."

export LAB_NAME=e2e DISKS=1 IMG=$1
export PATH=$PWD/bin/monitoring/bin:$PWD/bin/vault/bin:$PATH
[ -z "${CSI:-}" ] || export MORE_IMAGES=$CSI/images
lab=hack/lab/lab

# Build the tests outside the lab, because its network cannot reach a module proxy.
go test -c -tags e2e -o bin/ ./test/e2e ./test/contract
$lab tools
$lab ceph-image
case $2 in
day-two | storage) $lab ceph-image trixie ;;
objects) $lab services-image >/dev/null ;;
stretch | rooks-stretch) export NODES=5 ;;
networks) export DUAL_STACK=1 ;;
ipv6) export IPV6_ONLY=1 ;;
kerberos)
	$lab kerberos-image >/dev/null
	$lab vm-root
	;;
edgefs) export FEWER_CAPS=1 ;;
real-edgefs) export FEWER_CAPS=1 NODES=4 ;;
drop-in)
	export DUAL_STACK=1 BLOCK_VOLUMES=1
	hack/apt-install.sh chromium chromium-driver python3-selenium
	;;
takeover)
	: "${ROOK:?set it to a folder with the files that docs/development.md lists}"
	export BLOCK_VOLUMES=1
	;;
disks | recovery-encrypted)
	export BLOCK_VOLUMES=1
	$lab vm-root
	;;
volumes | rook-operator-chart | rooks-disks | migration) $lab vm-root ;;
esac
$lab down
[ -n "${KEEP_LAB:-}" ] || trap '$lab down' EXIT
$lab up
$lab load dist/image.tar
if [ "$2" = edgefs ]; then
	hack/standin-images.sh dist/standin
	$lab load dist/standin/*.tar
elif [ "$2" = real-edgefs ]; then
	hack/edgefs-images.sh "$EDGEFS/root.tar" dist/edgefs
	$lab load dist/edgefs/*.tar
fi
$lab exec bin/e2e.test -test.v -test.timeout 2h -ginkgo.timeout 2h -ginkgo.v -ginkgo.label-filter "$2" "${@:3}"
