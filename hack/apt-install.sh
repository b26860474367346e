#!/usr/bin/env bash
# apt-install.sh PACKAGE...: installs the Debian packages that are missing.
set -euo pipefail

command -v apt-get >/dev/null || { echo "apt-get is missing; use a Debian-based system to install: $*" >&2; exit 1; }
missing=()
for package; do
	[ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
done
((${#missing[@]})) || exit 0

echo "installing ${missing[*]}" >&2
as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
# .ci/run has two steps at a time, and apt does not wait for another apt.
as_root+=(flock /var/lib/dpkg)
# Ignore an unreachable source. It matters only if a package is then not found.
"${as_root[@]}" apt-get update -qq >&2 || true
"${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
