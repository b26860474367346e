apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: rookery.v0.0.0
  annotations:
    capabilities: Seamless Upgrades
    categories: Storage
    description: Runs Ceph and EdgeFS storage from Rook's resources.
    operatorframework.io/suggested-namespace: rookery-system
spec:
  displayName: Rookery
  description: |
    Rookery runs Ceph block, file and object storage from `ceph.rook.io` resources, and EdgeFS from `edgefs.rook.io` resources.
    It upgrades Ceph, replaces failed mons, makes drains safe, and says in each status what it is waiting for.

    - A CephCluster formats the empty disks that it selects, and its namespace must admit privileged pods.
    - Volumes also need ceph-csi-operator, which this bundle does not install.
    - Stretch clusters, Multus and NVMe-oF are not supported.
    - EdgeFS was tested against a stand-in only.
  keywords: [ceph, storage, rbd, cephfs, s3, nfs, edgefs]
  maturity: alpha
  minKubeVersion: 1.31.0
  provider:
    name: Rookery
  version: 0.0.0
  customresourcedefinitions:
    owned:
      - name: clusters.edgefs.rook.io
        kind: Cluster
        version: v1
        displayName: EdgeFS Cluster
        description: The targets and the manager of one EdgeFS cluster.
      - name: nfss.edgefs.rook.io
        kind: NFS
        version: v1
        displayName: EdgeFS NFS
        description: An EdgeFS service over NFS.
      - name: smbs.edgefs.rook.io
        kind: SMB
        version: v1
        displayName: EdgeFS SMB
        description: An EdgeFS service over SMB.
      - name: s3s.edgefs.rook.io
        kind: S3
        version: v1
        displayName: EdgeFS S3
        description: An EdgeFS service over S3.
      - name: s3xs.edgefs.rook.io
        kind: S3X
        version: v1
        displayName: EdgeFS S3X
        description: An EdgeFS service over its extension of S3.
      - name: swifts.edgefs.rook.io
        kind: SWIFT
        version: v1
        displayName: EdgeFS SWIFT
        description: An EdgeFS service over Swift.
      - name: iscsis.edgefs.rook.io
        kind: ISCSI
        version: v1
        displayName: EdgeFS ISCSI
        description: An EdgeFS service over iSCSI.
      - name: isgws.edgefs.rook.io
        kind: ISGW
        version: v1
        displayName: EdgeFS ISGW
        description: A link from an EdgeFS service to another site.
      - name: cephblockpools.ceph.rook.io
        kind: CephBlockPool
        version: v1
        displayName: Ceph Block Pool
        description: A pool for RBD images.
      - name: cephclients.ceph.rook.io
        kind: CephClient
        version: v1
        displayName: Ceph Client
        description: A Ceph user, with its key in a Secret.
      - name: cephclusters.ceph.rook.io
        kind: CephCluster
        version: v1
        displayName: Ceph Cluster
        description: The mons, mgrs and OSDs of one Ceph cluster.
      - name: cephblockpoolradosnamespaces.ceph.rook.io
        kind: CephBlockPoolRadosNamespace
        version: v1
        displayName: Ceph Block Pool Rados Namespace
        description: A part of a block pool that is set apart.
      - name: cephfilesystems.ceph.rook.io
        kind: CephFilesystem
        version: v1
        displayName: Ceph Filesystem
        description: A shared filesystem with its metadata servers.
      - name: cephfilesystemsubvolumegroups.ceph.rook.io
        kind: CephFilesystemSubVolumeGroup
        version: v1
        displayName: Ceph Filesystem Sub Volume Group
        description: A directory of a filesystem that holds volumes.
      - name: cephobjectstores.ceph.rook.io
        kind: CephObjectStore
        version: v1
        displayName: Ceph Object Store
        description: An S3 and Swift service.
      - name: cephobjectstoreusers.ceph.rook.io
        kind: CephObjectStoreUser
        version: v1
        displayName: Ceph Object Store User
        description: A user of an object store, with its keys in a Secret.
      - name: cephobjectrealms.ceph.rook.io
        kind: CephObjectRealm
        version: v1
        displayName: Ceph Object Realm
        description: Users and buckets that several zones share.
      - name: cephobjectzonegroups.ceph.rook.io
        kind: CephObjectZoneGroup
        version: v1
        displayName: Ceph Object Zone Group
        description: Zones that copy their objects to each other.
      - name: cephobjectzones.ceph.rook.io
        kind: CephObjectZone
        version: v1
        displayName: Ceph Object Zone
        description: One copy of a zone group's objects.
      - name: cephobjectstoreaccounts.ceph.rook.io
        kind: CephObjectStoreAccount
        version: v1
        displayName: Ceph Object Store Account
        description: An account that owns its users' buckets.
      - name: cephbuckettopics.ceph.rook.io
        kind: CephBucketTopic
        version: v1
        displayName: Ceph Bucket Topic
        description: A server or a broker that receives buckets' events.
      - name: cephbucketnotifications.ceph.rook.io
        kind: CephBucketNotification
        version: v1
        displayName: Ceph Bucket Notification
        description: The events that a bucket sends to a topic.
      - name: cephcosidrivers.ceph.rook.io
        kind: CephCOSIDriver
        version: v1
        displayName: Ceph COSI Driver
        description: The driver for the Container Object Storage Interface.
      - name: cephnfses.ceph.rook.io
        kind: CephNFS
        version: v1
        displayName: Ceph NFS
        description: A group of NFS servers.
      - name: cephnvmeofgateways.ceph.rook.io
        kind: CephNVMeOFGateway
        version: v1
        displayName: Ceph NVMe-oF Gateway
        description: A group of gateways that serve images over NVMe/TCP.
      - name: cephrbdmirrors.ceph.rook.io
        kind: CephRBDMirror
        version: v1
        displayName: Ceph RBD Mirror
        description: The daemons that fetch mirrored images.
      - name: cephfilesystemmirrors.ceph.rook.io
        kind: CephFilesystemMirror
        version: v1
        displayName: Ceph Filesystem Mirror
        description: The daemon that sends a filesystem's snapshots.
      - name: objectbucketclaims.objectbucket.io
        kind: ObjectBucketClaim
        version: v1alpha1
        displayName: Object Bucket Claim
        description: A request for a bucket.
      - name: objectbuckets.objectbucket.io
        kind: ObjectBucket
        version: v1alpha1
        displayName: Object Bucket
        description: The record of a bucket that a claim was given.
  install:
    strategy: deployment
    spec:
      deployments: []
  installModes:
    - {type: OwnNamespace, supported: true}
    - {type: SingleNamespace, supported: true}
    - {type: MultiNamespace, supported: true}
    - {type: AllNamespaces, supported: true}
