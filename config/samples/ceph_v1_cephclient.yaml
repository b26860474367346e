apiVersion: ceph.rook.io/v1
kind: CephClient
metadata:
  name: hypervisor
  namespace: rook-ceph
spec:
  caps:
    mon: profile rbd
    osd: profile rbd pool=images
