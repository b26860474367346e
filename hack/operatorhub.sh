#!/usr/bin/env bash
# operatorhub.sh VERSION: writes the folder for a pull request to OperatorHub's community-operators.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ -z ${MAINTAINER_NAME:-} || -z ${MAINTAINER_EMAIL:-} || $IMG = rookery.local/* ]]; then
	echo "a submission needs a real maintainer and a public image: set MAINTAINER_NAME, MAINTAINER_EMAIL and IMG" >&2
	exit 1
fi
out=dist/operatorhub/operators/rookery
hack/bundle.sh "$1" "$out"
rm -rf "${out:?}/$1" "$out/bundle.Dockerfile"
mv "$out/bundle" "$out/$1"
printf -- '---\nupdateGraph: replaces-mode\n' >"$out/ci.yaml"
echo "wrote $out/$1, which replaces ${REPLACES:-nothing; set REPLACES for every version but the first}"
