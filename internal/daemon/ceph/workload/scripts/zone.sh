#!/usr/bin/env bash
# Runs zone.py, which may have to trust the certificates of other zones.
# shellcheck source-path=SCRIPTDIR
source "${0%/*}/common.sh"

trust_ca_bundle
exec python3 -IS "${0%/*}/zone.py" "$@"
