#!/usr/bin/env bash
# catalog.sh BUNDLE_DIR BUNDLE_IMAGE CATALOG_DIR: adds a bundle to a file-based catalog.
# In the catalog, each version replaces the previous version.
set -euo pipefail
cd "$(dirname "$0")/.."

[[ $2 =~ ^[A-Za-z0-9._/:@-]+$ ]] || { echo "BUNDLE_IMG=$2 is not an image name" >&2; exit 1; }
hack/apt-install.sh jq
package=$3/rookery
mkdir -p "$package"
entry=$(bin/opm render "$1" --alpha-image-ref-template "$2" --migrate-level bundle-object-to-csv-metadata)
echo "$entry" >"$package/$(jq -r .name <<<"$entry").json"
bin/opm init rookery --default-channel alpha --icon config/manifests/icon.svg >"$package/package.json"
jq -s 'map({name, version: (.properties[] | select(.type == "olm.package").value.version)}) | sort_by(.version | [scan("[0-9]+") | tonumber])
	| . as $all | {schema: "olm.channel", package: "rookery", name: "alpha", entries: [
		keys[] | {name: $all[.].name, skipRange: "<\($all[.].version)"} + if . > 0 then {replaces: $all[. - 1].name} else {} end]}' \
	"$package"/rookery.v*.json >"$package/channel.json"
bin/opm validate "$3"
[ -e "$3.Dockerfile" ] || bin/opm generate dockerfile "$3"
