# What `make demo` creates. The pod is an application that has only its CephClient's Secret and the mons' addresses.
apiVersion: v1
kind: Namespace
metadata:
  name: rook-ceph
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: rook-ceph-operator-config
  namespace: rookery-system
data:
  ROOK_CEPH_ALLOW_LOOP_DEVICES: "true"
---
apiVersion: ceph.rook.io/v1
kind: CephCluster
metadata:
  name: rook-ceph
  namespace: rook-ceph
spec:
  cephVersion:
    image: lab.local/ceph:forky
  dataDirHostPath: /var/lib/rook
  cephConfig:
    global:
      mon_data_avail_warn: "1" # the nodes share the machine's disk
      mon_data_avail_crit: "0"
  storage:
    useAllNodes: true
    deviceFilter: ^loop2.1$ # each node's first disk; its second is left to play with
---
apiVersion: ceph.rook.io/v1
kind: CephBlockPool
metadata:
  name: demo
  namespace: rook-ceph
spec:
  replicated:
    size: 3
---
apiVersion: ceph.rook.io/v1
kind: CephClient
metadata:
  name: demo
  namespace: rook-ceph
spec:
  caps:
    mon: profile rbd, allow r
    mgr: allow r
    osd: profile rbd pool=demo
---
apiVersion: v1
kind: Pod
metadata:
  name: client
  namespace: rook-ceph
spec:
  terminationGracePeriodSeconds: 0
  containers:
    - name: client
      image: lab.local/ceph:forky
      command: [sh, -c, 'printf "[global]\nmon_host = %s\nkeyfile = /secret/userKey\nkeyring = /dev/null\n" "$MONS" >/etc/ceph/ceph.conf; exec sleep infinity']
      env:
        - name: CEPH_ARGS
          value: --id demo
        - name: MONS
          valueFrom:
            secretKeyRef: {name: rook-ceph-config, key: mon_host}
      volumeMounts:
        - {name: key, mountPath: /secret}
  volumes:
    - name: key
      secret: {secretName: rook-ceph-client-demo}
