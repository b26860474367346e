#!/usr/bin/env bash
# prepare.sh DEVICE KERNEL_NAME CLASS: makes one OSD. Runs in a mount namespace of its own.
#
# ceph-volume gets a /dev with this one disk. When it fails it wipes "the OSD with the new id" wherever it finds one,
# and ids are not unique: on a node with another cluster's disks, that would be one of those.
set -euo pipefail

private=$(mktemp -d)
mount -t tmpfs tmpfs "$private"
cp -a /dev/{null,zero,random,urandom} "$private"
ln -s /proc/self/fd "$private/fd"
ln -s /proc/self/fd/0 "$private/stdin"
mkdir "$private/shm"
cp -a "$1" "$private/$2"
mount --bind "$private" /dev

# It also gives up if udev has no entry for any one partition that the kernel lists, whichever disk that is on.
udev=$(mktemp -d)
mkdir "$udev/data"
for number in /sys/dev/block/*; do
	cp "/run/udev/data/b${number##*/}" "$udev/data" 2>/dev/null || : >"$udev/data/b${number##*/}"
done
mount --bind "$udev" /run/udev

install -d -o ceph -g ceph /run/ceph
exec ceph-volume raw prepare --bluestore --data "/dev/$2" --crush-device-class="$3"
