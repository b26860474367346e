#!/usr/bin/env bash
# Prints a hash of the bundle and its inputs. The hash shows a stale bundle without building operator-sdk.
set -euo pipefail
cd "$(dirname "$0")/.."

find bundle bundle.Dockerfile PROJECT config/{crd,default,manager,manifests,rbac,samples,webhook} internal/release \
	hack/{bundle.sh,render.sh,csv,tools/operator-sdk/go.mod} -type f -print0 |
	LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum | cut -d' ' -f1
