apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: drivers.csi.ceph.io
  annotations:
    example.com/stand-in: "true"
