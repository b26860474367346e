apiVersion: v2
name: ceph-csi-operator
description: A stand-in for the dependency of the operator's chart
version: 1.0.4
