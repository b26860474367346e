apiVersion: ceph.rook.io/v1
kind: CephBucketTopic
metadata:
  name: uploads
  namespace: rook-ceph
spec:
  objectStoreName: objects
  objectStoreNamespace: rook-ceph
  persistent: true
  endpoint:
    http:
      uri: http://thumbnails.default.svc:8080
