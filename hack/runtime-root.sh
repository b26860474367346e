#!/bin/sh
# runtime-root.sh BINARY DIR: fills DIR with BINARY, with what the disk scanner needs, and with the libraries that they load.
# Runs in an image that has them.
set -eu

# The scanner's imports, and no more of Python's library.
modules=$(python3 -IS -c '
import __future__, collections.abc, contextlib, dataclasses, encodings.ascii, encodings.utf_8, fcntl, glob, json, pathlib, re, stat, struct, subprocess, sys, uuid
print("\n".join(sorted({getattr(m, "__file__", None) or "" for m in sys.modules.values()})))')
python=$(readlink -f "$(command -v python3)")
extensions=$(echo "$modules" | grep '[.]so$' || true)
# shellcheck disable=SC2086 # paths without spaces
libraries=$(ldd "$1" "$python" "$(command -v wipefs)" $extensions | grep -v ':$')
case $libraries in *"not found"*)
	echo "$libraries" >&2
	exit 1
	;;
esac
mkdir -p "$2/tmp" "$2/etc" "$2/usr/bin" "$2$(python3 -IS -c 'import sys; print(sys.path[-1])')"
chmod 1777 "$2/tmp"
cp "$1" "$2/manager"
cp "$python" "$2/usr/bin/python3"
cp "$(command -v wipefs)" "$2/usr/bin/"
# The cache lets the loader find libraries outside its built-in folders. Python finds its own library by os.py.
for file in $(echo "$libraries" | grep -o '/[^ ]*') /etc/ld.so.cache $modules "$(python3 -IS -c 'import sys; print(sys.path[-2])')/os.py"; do
	mkdir -p "$2${file%/*}"
	cp -L "$file" "$2$file"
done
