#!/usr/bin/env bash
# Hands the image's Ceph version to the operator, as the container's termination message.
ceph --version >/rookery/termination-log 2>&1
