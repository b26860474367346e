#!/usr/bin/env bash
# edgefs-images.sh ROOT DIR: packs the root file system ROOT as lab.local/edgefs:1. EdgeFS's source has no -restapi and
# no -ui image, so these are stand-ins.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
hack/standin-images.sh "$work/standin"
mkdir -p "$2" "$work/root/usr/local/sbin"
mv "$work"/standin/{restapi,ui}-1.tar "$2"

# The lab's nodes share the machine's kernel. EdgeFS would use these programs to mount the machine's own /dev, to swap
# on a disk, and to change the machine's sysctls.
for program in mount swapon sysctl; do ln -s /bin/false "$work/root/usr/local/sbin/$program"; done
tar -C "$work/root" -cf "$work/layer.tar" usr/local/sbin
hack/lab/lab pack lab.local/edgefs:1 \
	'{"Entrypoint":["/opt/nedge/sbin/edgefs-start.sh"],"WorkingDir":"/opt/nedge","Env":["PATH=/usr/local/sbin:/usr/sbin:/usr/bin:/sbin:/bin"]}' \
	"$2/main-1.tar" "$1" "$work/layer.tar"
