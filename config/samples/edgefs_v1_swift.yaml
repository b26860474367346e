apiVersion: edgefs.rook.io/v1
kind: SWIFT
metadata:
  # The name of a service that was made with efscli.
  name: archive
  namespace: rook-edgefs
spec:
  instances: 1
