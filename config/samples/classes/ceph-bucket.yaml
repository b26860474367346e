apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: ceph-bucket
provisioner: rook-ceph.ceph.rook.io/bucket
# Delete destroys a bucket and its objects when the ObjectBucketClaim is deleted.
reclaimPolicy: Retain
parameters:
  objectStoreName: objects
  objectStoreNamespace: rook-ceph
