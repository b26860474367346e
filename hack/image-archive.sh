#!/usr/bin/env bash
# image-archive.sh IMAGE MANAGER OUTPUT PROGRAM...: packs the operator's image with no registry or container engine.
# Its libraries come from the lab's Ceph image, as the Dockerfile's come from CEPH_IMAGE. Needs root.
set -euo pipefail

hack=$(dirname "$(readlink -f "$0")")
ceph=$("$hack/lab/lab" ceph-root)
work=$(mktemp -d -p "$ceph/tmp")
trap 'rm -rf "$work"' EXIT

cp "$2" "$work/manager"
cp "$hack/runtime-root.sh" "$work/"
inside=${work#"$ceph"}
chroot "$ceph" "$inside/runtime-root.sh" "$inside/manager" "$inside/root"
install -m 755 "${@:4}" "$work/root/"
# rookery-keys needs the public certificate authorities to reach a KMS.
install -D -m 644 -t "$work/root/etc/ssl/certs" "$ceph/etc/ssl/certs/ca-certificates.crt"
tar -C "$work/root" --sort=name --mtime=@0 --owner=0 --group=0 -cf "$work/layer.tar" .
"$hack/lab/lab" pack "$1" '{"Entrypoint":["/manager"],"User":"65532:65532","Env":["PATH=/usr/bin"]}' "$3" "$work/layer.tar"
