#!/usr/bin/env bash
# render.sh IMAGE DIR [operator-only]: prints a kustomization with the operator's image set.
# operator-only leaves out the CRDs and the namespace, because deleting them would delete users' resources.
# The script prefers kubectl's built-in kustomize, so that deploying downloads nothing.
set -euo pipefail
cd "$(dirname "$0")/.."

[[ $1 =~ ^[A-Za-z0-9._/:@-]+$ ]] || { echo "IMG=$1 is not an image name" >&2; exit 1; }
mkdir -p dist
overlay=$(mktemp -d -p dist)
trap 'rm -rf "$overlay"' EXIT
cat >"$overlay/kustomization.yaml" <<END
resources: [../../$2]
patches:
  - target: {kind: Deployment}
    patch: '[{"op": "replace", "path": "/spec/template/spec/containers/0/image", "value": "$1"}]'
END
[ "${3:-}" != operator-only ] || cat >>"$overlay/kustomization.yaml" <<'END'
  - target: {kind: CustomResourceDefinition|Namespace}
    patch: '{"$patch": "delete", "apiVersion": "v1", "kind": "Any", "metadata": {"name": "any"}}'
END

if command -v kubectl >/dev/null; then
	kubectl kustomize "$overlay"
else
	make -s bin/kustomize >&2
	bin/kustomize build "$overlay"
fi
