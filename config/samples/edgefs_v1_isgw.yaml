apiVersion: edgefs.rook.io/v1
kind: ISGW
metadata:
  # The name of a service that was made with efscli.
  name: to-site-b
  namespace: rook-edgefs
spec:
  direction: send
  remoteURL: ccow://site-b.example.com:14000
