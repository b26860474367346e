#!/bin/sh
# runtime-root.sh BINARY DIR: fills DIR with BINARY, with wipefs for EdgeFS's disk scans, and with the libraries that
# both load. Run it in an image that contains them.
set -eu

wipefs=$(command -v wipefs)
libraries=$(ldd "$1" "$wipefs" | grep -v ':$')
case $libraries in *"not found"*)
	echo "$libraries" >&2
	exit 1
	;;
esac
mkdir -p "$2/tmp" "$2/etc" "$2/usr/bin"
chmod 1777 "$2/tmp"
cp "$1" "$2/manager"
cp "$wipefs" "$2/usr/bin/"
# The cache lets the loader find libraries outside its built-in folders.
for file in $(echo "$libraries" | grep -o '/[^ ]*') /etc/ld.so.cache; do
	mkdir -p "$2${file%/*}"
	cp -L "$file" "$2$file"
done
