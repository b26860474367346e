apiVersion: objectbucket.io/v1alpha1
kind: ObjectBucketClaim
metadata:
  name: photos
  namespace: rook-ceph
spec:
  storageClassName: ceph-bucket
  generateBucketName: photos
  additionalConfig:
    maxSize: 10Gi
