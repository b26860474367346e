apiVersion: ceph.rook.io/v1
kind: CephBucketNotification
metadata:
  name: new-photos
  namespace: rook-ceph
spec:
  topic: uploads
  events:
    - s3:ObjectCreated:*
