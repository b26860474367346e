#!/usr/bin/env bash
# Hands the image's Ceph version to the operator, as the container's termination message.
{ command -v ceph-exporter; ceph --version; } >/rookery/termination-log 2>&1
