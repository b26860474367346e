namespace: rookery-system
namePrefix: rookery-
resources:
  - ../crd
  - ../rbac
  - ../manager
  - ../webhook
