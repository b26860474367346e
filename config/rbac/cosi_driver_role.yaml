# The rights of a CephCOSIDriver's pod. Bind it to the ServiceAccount objectstorage-provisioner in the driver's namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cosi-driver
rules:
  - apiGroups: [objectstorage.k8s.io]
    resources: [buckets, bucketaccesses, bucketclaims, bucketaccessclasses]
    verbs: [get, list, watch, update]
  - apiGroups: [objectstorage.k8s.io]
    resources: [buckets/status, bucketaccesses/status, bucketclaims/status]
    verbs: [update]
  # The driver reads the keys of its own user, and the sidecar writes the keys for each BucketAccess.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, create, update, delete]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update]
  - apiGroups: ["", events.k8s.io]
    resources: [events]
    verbs: [create, patch]
