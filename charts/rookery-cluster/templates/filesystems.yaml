{{- $v := include "rookery-cluster.values" . | fromJson -}}
{{- range $fs := $v.cephFileSystems -}}
  {{- include "rookery-cluster.expect" (list .spec (print .at ".spec.") (dict "slice" (list "dataPools"))) -}}
  {{- if not .spec.dataPools -}}
    {{- fail (printf "%s.spec.dataPools is missing; list a replicated pool for the files" .at) -}}
  {{- end -}}
  {{- include "rookery-cluster.resource" (dict "root" $ "kind" "CephFilesystem" "name" .name "spec" .spec) -}}
  {{- include "rookery-cluster.resource" (dict "root" $ "kind" "CephFilesystemSubVolumeGroup" "name" (print .name "-csi")
    "spec" (dict "filesystemName" .name "name" "csi" "pinning" (dict "distributed" 1))) -}}

  {{- if .storageClass.enabled -}}
    {{- $inCeph := list -}}
    {{- range $i, $pool := .spec.dataPools -}}
      {{- if not (kindIs "map" $pool) -}}
        {{- fail (printf "%s.spec.dataPools[%d] is %s; write a map with the pool's settings" $fs.at $i (toJson $pool)) -}}
      {{- else if and $pool.name $fs.spec.preservePoolNames -}}
        {{- $inCeph = append $inCeph $pool.name -}}
      {{- else -}}
        {{- $inCeph = append $inCeph (printf "%s-%v" $fs.name ($pool.name | default (print "data" $i))) -}}
      {{- end -}}
    {{- end -}}
    {{- $asked := .storageClass.pool -}}
    {{- $pool := printf "%s-%v" .name ($asked | default "data0") -}}
    {{- if not (or (has $pool $inCeph) .storageClass.parameters.pool) -}}
      {{- $pool = $asked | default (first $inCeph) -}}
      {{- if not (has $pool $inCeph) -}}
        {{- fail (printf "%s.storageClass.pool is %s, which is not in spec.dataPools; write one of %s" .at (toJson $asked) (join ", " $inCeph)) -}}
      {{- end -}}
    {{- end -}}
    {{- include "rookery-cluster.storageClass" (dict "root" $ "entry" . "driver" "cephfs" "provisioner" (print $v.csiDriverNamePrefix ".cephfs.csi.ceph.com")
      "base" (dict "clusterID" $.Release.Namespace "fsName" .name "pool" $pool) "given" .storageClass.parameters) -}}
  {{- end -}}
{{- end -}}
