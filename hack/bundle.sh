#!/usr/bin/env bash
# bundle.sh VERSION DIR: writes DIR/bundle and DIR/bundle.Dockerfile for the image $IMG, and validates them.
# $REPLACES, $MAINTAINER_NAME and $MAINTAINER_EMAIL go into the CSV if they are set.
set -euo pipefail
cd "$(dirname "$0")/.."

sdk=$PWD/bin/operator-sdk work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp PROJECT "$work"
hack/render.sh "$IMG" config/manifests |
	(cd "$work" && "$sdk" generate bundle -q --version "$1" --channels alpha --default-channel alpha)
csv=$work/bundle/manifests/rookery.clusterserviceversion.yaml
# The bundle in the repository must not contain a timestamp.
[ "$2" != . ] || sed -i '/createdAt:/d' "$csv"
go run ./hack/csv "$csv"
"$sdk" bundle validate "$work/bundle" --select-optional suite=operatorframework
mkdir -p "$2"
rm -rf "$2/bundle"
mv "$work/bundle" "$work/bundle.Dockerfile" "$2"
