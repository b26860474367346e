apiVersion: edgefs.rook.io/v1
kind: S3
metadata:
  # The name of a service that was made with efscli.
  name: objects
  namespace: rook-edgefs
spec:
  instances: 2
