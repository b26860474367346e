#!/usr/bin/env bash
# charts.sh IMAGE DIR: packages both charts into DIR.
# The operator's chart gets the manifests in config/, with IMAGE as its default image.
# The chart of ceph-csi-operator comes from its repository, or from the package that $CSI_CHART names.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chart=$work/rookery
cp -r charts/rookery "$chart"
mkdir "$chart"/{generated,charts}
for folder in default prometheus grafana; do hack/render.sh "$1" "config/$folder" >"$chart/generated/$folder.yaml"; done
# A template cannot read values.yaml itself, and the chart needs the defaults.
cp "$chart/values.yaml" "$chart/generated/"

if [ -z "${CSI_CHART:-}" ]; then
	helm dependency update "$chart" >&2
	mv "$chart"/charts/*.tgz "$work/dependency.tgz"
fi
tar -C "$chart/charts" -xzf "${CSI_CHART:-$work/dependency.tgz}"
# The chart of ceph-csi-operator has no setting to keep its CRDs. An uninstall would delete them, and with them the
# drivers that mounted volumes need.
for crd in "$chart"/charts/ceph-csi-operator/templates/*-crd.yaml; do
	sed -i 's|^  annotations:$|&\n    helm.sh/resource-policy: keep\n    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true|' "$crd"
	grep -q resource-policy "$crd" ||
		{ echo "${crd##*/} in ceph-csi-operator's chart has no annotations block; update hack/charts.sh" >&2 && exit 1; }
done
helm package --destination "$2" "$chart" charts/rookery-cluster
