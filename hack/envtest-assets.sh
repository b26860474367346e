#!/usr/bin/env bash
# Prints a directory with kube-apiserver, etcd and kubectl. Downloads them first if they are missing.
set -euo pipefail
cd "$(dirname "$0")/.."

version=1.34.3
if [ -n "${KUBEBUILDER_ASSETS:-}" ]; then
	echo "$KUBEBUILDER_ASSETS"
elif command -v micromamba >/dev/null; then
	prefix=$PWD/bin/envtest-$version
	[ -x "$prefix/bin/kube-apiserver" ] ||
		micromamba create -y -q -p "$prefix" -c conda-forge \
			"kubernetes-server=$version" "kubernetes-client=$version" etcd >&2
	echo "$prefix/bin"
else
	make -s bin/setup-envtest >&2
	bin/setup-envtest use "${version%.*}.x" --bin-dir "$PWD/bin" -p path
fi
