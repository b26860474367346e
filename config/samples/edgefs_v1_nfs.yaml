apiVersion: edgefs.rook.io/v1
kind: NFS
metadata:
  # The name of a service that was made with efscli.
  name: homes
  namespace: rook-edgefs
spec:
  instances: 1
