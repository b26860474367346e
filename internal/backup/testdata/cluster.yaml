# A Kubernetes cluster with a Ceph cluster in the namespace ceph. The tests add the identity Secret.
# A backup leaves out the objects whose names start with "not-", and the Secrets and ConfigMaps at the end.
- {apiVersion: v1, kind: Namespace, metadata: {name: ceph, labels: {pod-security.kubernetes.io/enforce: privileged}}}
- {apiVersion: v1, kind: Namespace, metadata: {name: app}, status: {phase: Active}}
- {apiVersion: v1, kind: Namespace, metadata: {name: tenant}}
- {apiVersion: v1, kind: Namespace, metadata: {name: not-used}}
- apiVersion: ceph.rook.io/v1
  kind: CephCluster
  metadata:
    namespace: ceph
    name: ceph
    uid: cluster-uid
    finalizers: [cephcluster.ceph.rook.io]
    annotations:
      rookery.io/protect: "true"
      rookery.io/recover: once
      rookery.io/recover-without: once
      rookery.io/restore-quorum: once
      rookery.io/confirm-deletion: once
      rookery.io/keep-data: once
  spec: {dataDirHostPath: /var/lib/rook}
  status: {phase: Ready}
- {apiVersion: ceph.rook.io/v1, kind: CephBlockPool, metadata: {namespace: ceph, name: pool}}
- {apiVersion: ceph.rook.io/v1, kind: CephBlockPool, metadata: {namespace: not-used, name: not-ours}}
- {apiVersion: ceph.rook.io/v1, kind: CephObjectStoreUser, metadata: {namespace: tenant, name: user}, spec: {clusterNamespace: ceph}}
- {apiVersion: ceph.rook.io/v1, kind: CephObjectStoreUser, metadata: {namespace: tenant, name: not-ours}, spec: {clusterNamespace: other}}
- {apiVersion: ceph.rook.io/v1, kind: CephBucketTopic, metadata: {namespace: tenant, name: topic}, spec: {objectStoreNamespace: ceph}}
- {apiVersion: ceph.rook.io/v1, kind: CephBucketNotification, metadata: {namespace: tenant, name: events}, spec: {topic: topic}}
- {apiVersion: ceph.rook.io/v1, kind: CephBucketNotification, metadata: {namespace: app, name: not-ours}, spec: {topic: topic}}
- apiVersion: v1
  kind: Secret
  metadata:
    namespace: ceph
    name: rook-ceph-osd-0-lockbox
    labels: {rook_cluster: ceph}
    annotations: {rookery.io/key-generation: "2"}
    ownerReferences: [{apiVersion: ceph.rook.io/v1, kind: CephCluster, name: ceph, uid: cluster-uid}]
  data: {key: c2VjcmV0}
- {apiVersion: v1, kind: Secret, metadata: {namespace: ceph, name: not-a-token}, type: kubernetes.io/service-account-token}
- {apiVersion: v1, kind: Secret, metadata: {namespace: ceph, name: not-a-release}, type: helm.sh/release.v1}
- {apiVersion: v1, kind: Secret, metadata: {namespace: ceph, name: not-our-identity, labels: {rookery.io/identity-of: other}}}
- {apiVersion: v1, kind: Secret, metadata: {namespace: app, name: not-our-secret}}
- {apiVersion: v1, kind: ConfigMap, metadata: {namespace: ceph, name: rook-config-override}}
- {apiVersion: v1, kind: ConfigMap, metadata: {namespace: ceph, name: not-an-inventory, labels: {app: rookery-devices}}}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: block}, provisioner: x.rbd.csi.ceph.com, parameters: {clusterID: ceph}}
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: {name: group}
  provisioner: x.cephfs.csi.ceph.com
  parameters: {clusterID: 12ab, csi.storage.k8s.io/provisioner-secret-namespace: ceph}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: buckets}, provisioner: ceph.ceph.rook.io/bucket}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: not-our-buckets}, provisioner: other.ceph.rook.io/bucket}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: not-our-block}, provisioner: x.rbd.csi.ceph.com, parameters: {clusterID: other}}
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: bound, annotations: {pv.kubernetes.io/bound-by-controller: once}}
  spec:
    persistentVolumeReclaimPolicy: Delete
    claimRef: {namespace: app, name: data, uid: data-uid}
    csi: &csi {driver: x.rbd.csi.ceph.com, volumeAttributes: {clusterID: ceph}}
  status: {phase: Bound}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {namespace: app, name: data, uid: data-uid, annotations: {pv.kubernetes.io/bind-completed: once}}
  spec: {volumeName: bound, dataSource: {kind: VolumeSnapshot, name: once}}
  status: {phase: Bound}
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: released}
  spec: {persistentVolumeReclaimPolicy: Delete, claimRef: {namespace: app, name: data, uid: earlier}, csi: *csi}
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: ephemeral}
  spec: {persistentVolumeReclaimPolicy: Delete, claimRef: {namespace: app, name: not-lasting, uid: pods}, csi: *csi}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {namespace: app, name: not-lasting, uid: pods, ownerReferences: [{apiVersion: v1, kind: Pod, name: p, uid: p, controller: true}]}
  spec: {volumeName: ephemeral}
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: disk}
  spec: {persistentVolumeReclaimPolicy: Retain, claimRef: {namespace: ceph, name: set-data-0, uid: osd-uid}}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {namespace: ceph, name: set-data-0, uid: osd-uid, labels: {ceph.rook.io/DeviceSet: set}}
  spec: {volumeName: disk}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: not-ceph}, spec: {claimRef: {namespace: ceph, name: not-ceph}}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {namespace: ceph, name: not-ceph}, spec: {volumeName: not-ceph}}
- apiVersion: objectbucket.io/v1alpha1
  kind: ObjectBucket
  metadata: {name: obc-tenant-photos}
  spec: {claimRef: {namespace: tenant, name: photos, uid: photos-uid}, additionalState: {objectStoreNamespace: ceph}}
- {apiVersion: objectbucket.io/v1alpha1, kind: ObjectBucket, metadata: {name: not-ours}, spec: {additionalState: {objectStoreNamespace: other}}}
- {apiVersion: objectbucket.io/v1alpha1, kind: ObjectBucketClaim, metadata: {namespace: tenant, name: photos}, spec: {storageClassName: deleted}}
- {apiVersion: objectbucket.io/v1alpha1, kind: ObjectBucketClaim, metadata: {namespace: tenant, name: pending}, spec: {storageClassName: buckets}}
- {apiVersion: objectbucket.io/v1alpha1, kind: ObjectBucketClaim, metadata: {namespace: tenant, name: not-ours}, spec: {storageClassName: not-our-buckets}}
- {apiVersion: v1, kind: Secret, metadata: {namespace: ceph, name: rook-ceph-config}}
- {apiVersion: v1, kind: Secret, metadata: {namespace: ceph, name: rookery-recovery}}
- {apiVersion: v1, kind: ConfigMap, metadata: {namespace: ceph, name: rook-ceph-mon-endpoints}}
- {apiVersion: v1, kind: ConfigMap, metadata: {namespace: ceph, name: kube-root-ca.crt}}
- {apiVersion: v1, kind: ConfigMap, metadata: {namespace: ceph, name: rookery-scripts-0123456789}}
- {apiVersion: v1, kind: ConfigMap, metadata: {namespace: ceph, name: rookery-discovery}}
