#!/bin/sh
# runtime-root.sh BINARY DIR: fills DIR with BINARY and the libraries that it loads. Runs in an image that has them.
set -eu

libraries=$(ldd "$1")
case $libraries in *"not found"*)
	echo "$libraries" >&2
	exit 1
	;;
esac
mkdir -p "$2/tmp" "$2/etc"
chmod 1777 "$2/tmp"
cp "$1" "$2/manager"
# The cache lets the loader find libraries outside its built-in folders.
for file in $(echo "$libraries" | grep -o '/[^ ]*') /etc/ld.so.cache; do
	mkdir -p "$2${file%/*}"
	cp -L "$file" "$2$file"
done
