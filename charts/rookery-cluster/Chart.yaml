apiVersion: v2
name: rookery-cluster
description: A Ceph cluster for the Rookery operator, with its pools, StorageClasses and toolbox
type: application
version: 0.1.0
appVersion: 0.1.0
