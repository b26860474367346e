#!/usr/bin/env bash
# standin-images.sh DIR: packs test/standin as the four EdgeFS images, with the tags 1, 2 and broken.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
sbin=$work/root/opt/nedge/sbin
mkdir -p "$sbin" "$1"
CGO_ENABLED=0 go build -ldflags='-s -w' -o "$sbin/edgefs-start.sh" ./test/standin
for probe in liveness grpc-proxy-liveness; do ln -s edgefs-start.sh "$sbin/$probe.sh"; done
tar -C "$work/root" -cf "$work/layer.tar" .

for tag in 1 2 broken; do
	for flavour in main restapi ui isgw; do
		suffix=-$flavour
		config=$(jq -n --arg f "$flavour" --arg t "$tag" \
			'{Entrypoint: ["/opt/nedge/sbin/edgefs-start.sh"], Labels: {tag: $t}, Env: ["STANDIN_IMAGE=\($f)", "STANDIN_BROKEN=\(if $t == "broken" then 1 else "" end)"]}')
		hack/lab/lab pack "lab.local/edgefs${suffix#-main}:$tag" "$config" "$1/$flavour-$tag.tar" "$work/layer.tar"
	done
done
