{{- $v := include "rookery-cluster.values" . | fromJson -}}
{{- $provisioner := print $v.csiDriverNamePrefix ".rbd.csi.ceph.com" -}}

{{- range $v.cephBlockPools -}}
  {{- include "rookery-cluster.resource" (dict "root" $ "kind" "CephBlockPool" "name" .name "spec" .spec) -}}
  {{- if .storageClass.enabled -}}
    {{- include "rookery-cluster.storageClass" (dict "root" $ "entry" . "driver" "rbd" "provisioner" $provisioner
      "base" (dict "clusterID" $.Release.Namespace "pool" .name) "given" .storageClass.parameters) -}}
  {{- end -}}
{{- end -}}

{{- range $v.cephECBlockPools -}}
  {{- if not (and .spec.dataPool .spec.metadataPool) -}}
    {{- fail (printf "%s.spec needs two pools; set an erasure-coded dataPool and a replicated metadataPool" .at) -}}
  {{- end -}}
  {{- $metadataPool := print .name "-metadata" -}}
  {{- include "rookery-cluster.resource" (dict "root" $ "kind" "CephBlockPool" "name" .name "spec" .spec.dataPool) -}}
  {{- include "rookery-cluster.resource" (dict "root" $ "kind" "CephBlockPool" "name" $metadataPool "spec" .spec.metadataPool) -}}
  {{- if .storageClass.enabled -}}
    {{- /* An existing StorageClass cannot change, so this class reads only the values that Rook's chart reads. */ -}}
    {{- $_ := unset .storageClass "volumeBindingMode" -}}
    {{- include "rookery-cluster.storageClass" (dict "root" $ "entry" . "driver" "rbd" "provisioner" $provisioner
      "base" (dict "clusterID" $.Release.Namespace "pool" $metadataPool "dataPool" .name
        "imageFormat" "" "imageFeatures" "layering" "csi.storage.k8s.io/fstype" "ext4")
      "given" (pick .parameters "clusterID" "imageFormat" "imageFeatures")) -}}
  {{- end -}}
{{- end -}}
