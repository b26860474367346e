#!/usr/bin/env bash
# Wraps runc on a machine that lacks CAP_SYS_RESOURCE. A container that requests the capability starts without it.
set -euo pipefail
previous=
for argument; do
	if [ "$previous" = --bundle ] && grep -q CAP_SYS_RESOURCE "$argument/config.json"; then
		config=$(jq -c '.process.capabilities[] -= ["CAP_SYS_RESOURCE"]' "$argument/config.json")
		printf %s "$config" >"$argument/config.json"
	elif [ "$previous" = --process ] && grep -q CAP_SYS_RESOURCE "$argument"; then
		config=$(jq -c '.capabilities[] -= ["CAP_SYS_RESOURCE"]' "$argument")
		printf %s "$config" >"$argument"
	fi
	previous=$argument
done
exec runc "$@"
