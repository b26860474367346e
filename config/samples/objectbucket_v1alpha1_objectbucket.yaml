# The operator creates an ObjectBucket for each ObjectBucketClaim. Do not create one yourself.
apiVersion: objectbucket.io/v1alpha1
kind: ObjectBucket
metadata:
  name: obc-rook-ceph-photos
spec:
  storageClassName: ceph-bucket
  reclaimPolicy: Retain
  claimRef:
    namespace: rook-ceph
    name: photos
  endpoint:
    bucketHost: rook-ceph-rgw-objects.rook-ceph.svc
    bucketPort: 80
    bucketName: photos-0b9c6e0e-5d1f-4a53-9d6b-1f0e6a7c2d44
  additionalState:
    objectStoreName: objects
    objectStoreNamespace: rook-ceph
    cephUser: obc-rook-ceph-photos-0b9c6e0e-5d1f-4a53-9d6b-1f0e6a7c2d44
