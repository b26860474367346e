apiVersion: edgefs.rook.io/v1
kind: S3X
metadata:
  # The name of a service that was made with efscli.
  name: streams
  namespace: rook-edgefs
spec:
  instances: 1
