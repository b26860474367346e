# shellcheck shell=bash
# Keeps ceph.conf in the directory $2 in sync with the files that the kubelet updates in $1.
# The key is never copied: each command reads the mounted file.
set -eu
from=$1 to=$2
trap 'exit 0' TERM INT
while true; do
  mons=$(sed -E 's/(^|,)[^=,]*=/\1/g' "$from/mons")
  {
    if [ -f "$from/override" ]; then cat "$from/override"; fi
    printf '\n[global]\nmon_host = %s\n[client]\nkeyring = /dev/null\nkeyfile = %s\n' "$mons" "$from/key"
  } >"$to/ceph.conf.new"
  mv "$to/ceph.conf.new" "$to/ceph.conf"
  sleep 2 &
  wait $!
done
