{{- $v := include "rookery-cluster.values" . | fromJson -}}
{{- $taken := dict -}}
{{- range $at, $driver := dict "cephBlockPoolsVolumeSnapshotClass" "rbd" "cephFileSystemVolumeSnapshotClass" "cephfs" -}}
  {{- $class := get $v $at -}}
  {{- include "rookery-cluster.expect" (list $class (print $at ".") (dict "bool" (list "enabled" "isDefault") "map" (list "parameters"))) -}}
  {{- if $class.enabled -}}
    {{- $name := include "rookery-cluster.name" (list $class.name (print $at ".name")) -}}
    {{- include "rookery-cluster.takeName" (list $taken "classes" $name $at) -}}
    {{- $own := dict "name" $name "annotations" (dict "snapshot.storage.kubernetes.io/is-default-class" ($class.isDefault | default false | toString)) -}}
    {{- $base := dict "clusterID" $.Release.Namespace
      "csi.storage.k8s.io/snapshotter-secret-name" (printf "rook-csi-%s-provisioner" $driver)
      "csi.storage.k8s.io/snapshotter-secret-namespace" $.Release.Namespace }}
---
apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshotClass
metadata:
  {{- include "rookery-cluster.metadata" (list $class $at $own) | nindent 2 }}
parameters:
  {{- include "rookery-cluster.parameters" (dict "root" $ "base" $base "given" $class.parameters "at" $at) | nindent 2 }}
driver: {{ printf "%s.%s.csi.ceph.com" $v.csiDriverNamePrefix $driver | quote }}
deletionPolicy: {{ include "rookery-cluster.oneOf" (list $class.deletionPolicy (print $at ".deletionPolicy") (list "Delete" "Retain")) }}
  {{- end -}}
{{- end }}
