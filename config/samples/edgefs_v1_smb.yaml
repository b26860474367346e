apiVersion: edgefs.rook.io/v1
kind: SMB
metadata:
  # The name of a service that was made with efscli.
  name: office
  namespace: rook-edgefs
spec:
  instances: 1
