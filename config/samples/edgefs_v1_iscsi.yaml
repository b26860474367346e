apiVersion: edgefs.rook.io/v1
kind: ISCSI
metadata:
  # The name of a service that was made with efscli.
  name: volumes
  namespace: rook-edgefs
spec:
  targetName: iqn.2026-01.com.example
