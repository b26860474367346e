{{/* Prints the values as JSON, after validating them, removing nulls and filling in defaults that depend on other values. */}}
{{- define "rookery-cluster.values" -}}
  {{- $v := toJson .Values | fromJson -}}
  {{- include "rookery-cluster.dropNulls" $v -}}
  {{- $lists := list "cephBlockPools" "cephECBlockPools" "cephFileSystems" "cephObjectStores"
    "cephObjectRealms" "cephObjectZoneGroups" "cephObjectZones" -}}
  {{- range $lists -}}
    {{- $_ := set $v . (get $v . | default list) -}}
  {{- end -}}
  {{- include "rookery-cluster.expect" (list $v "" (dict
    "slice" $lists "string" (list "configOverride" "operatorNamespace" "csiDriverNamePrefix")
    "map" (list "cephImage" "cephClusterSpec" "cephClusterMetadata" "toolbox" "monitoring" "ingress" "route"
      "cephBlockPoolsVolumeSnapshotClass" "cephFileSystemVolumeSnapshotClass"))) -}}
  {{- include "rookery-cluster.expect" (list $v.cephImage "cephImage." (dict "bool" (list "allowUnsupported"))) -}}
  {{- include "rookery-cluster.expect" (list $v.monitoring "monitoring." (dict "bool" (list "enabled" "metricsDisabled") "string" (list "interval"))) -}}
  {{- include "rookery-cluster.expect" (list $v.toolbox "toolbox." (dict
    "bool" (list "enabled") "slice" (list "tolerations") "map" (list "affinity" "resources" "containerSecurityContext"))) -}}
  {{- include "rookery-cluster.expect" (list $v.ingress "ingress." (dict "map" (list "dashboard"))) -}}
  {{- include "rookery-cluster.expect" (list $v.route "route." (dict "map" (list "dashboard"))) -}}

  {{- if not $v.csiDriverNamePrefix -}}
    {{- $namespace := $v.operatorNamespace | default "rook-ceph" -}}
    {{- $_ := set $v "csiDriverNamePrefix" (eq $namespace "rookery-system" | ternary "rook-ceph" $namespace) -}}
  {{- end -}}
  {{- $_ := set $v "clusterName" (include "rookery-cluster.name" (list ($v.clusterName | default .Release.Namespace) "clusterName")) -}}
  {{- include "rookery-cluster.completeSpec" $v -}}

  {{- $taken := dict -}}
  {{- range $list := $lists -}}
    {{- range $i, $entry := get $v $list -}}
      {{- $at := printf "%s[%d]" $list $i -}}
      {{- if not (kindIs "map" $entry) -}}
        {{- fail (printf "%s is %s; write a map with a name and a spec" $at (toJson $entry)) -}}
      {{- end -}}
      {{- include "rookery-cluster.expect" (list $entry (print $at ".") (dict "map" (list "spec" "storageClass" "parameters" "ingress" "route"))) -}}
      {{- $_ := set $entry "at" $at -}}
      {{- $_ := set $entry "name" (include "rookery-cluster.name" (list $entry.name (print $at ".name"))) -}}
      {{- if not (or $entry.spec (eq $list "cephObjectRealms")) -}}
        {{- fail (printf "%s.spec is missing; write the whole spec, because your list replaces the default list" $at) -}}
      {{- end -}}
      {{- include "rookery-cluster.takeName" (list $taken (replace "ECBlock" "Block" $list) $entry.name $at) -}}
      {{- if eq $list "cephECBlockPools" -}}
        {{- include "rookery-cluster.takeName" (list $taken "cephBlockPools" (print $entry.name "-metadata") $at) -}}
      {{- end -}}

      {{- $class := $entry.storageClass -}}
      {{- include "rookery-cluster.expect" (list $class (print $at ".storageClass.") (dict
        "bool" (list "enabled" "isDefault" "allowVolumeExpansion") "slice" (list "mountOptions" "allowedTopologies") "map" (list "parameters"))) -}}
      {{- if $class.enabled -}}
        {{- $_ := set $class "name" (include "rookery-cluster.name" (list $class.name (print $at ".storageClass.name"))) -}}
        {{- include "rookery-cluster.takeName" (list $taken "classes" $class.name (print $at ".storageClass")) -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
  {{- toJson $v -}}
{{- end -}}

{{/* Adds cephImage and monitoring to cephClusterSpec. Fields that cephClusterSpec already sets take precedence. */}}
{{- define "rookery-cluster.completeSpec" -}}
  {{- $spec := .cephClusterSpec -}}
  {{- include "rookery-cluster.expect" (list $spec "cephClusterSpec." (dict
    "map" (list "cephVersion" "monitoring" "storage" "dashboard" "external" "network" "mon"))) -}}
  {{- $version := pick .cephImage "allowUnsupported" -}}
  {{- with .cephImage.imagePullPolicy -}}
    {{- $_ := set $version "imagePullPolicy" (include "rookery-cluster.oneOf" (list . "cephImage.imagePullPolicy" (list "IfNotPresent" "Always" "Never"))) -}}
  {{- end -}}
  {{- if and .cephImage.repository .cephImage.tag -}}
    {{- $_ := set $version "image" (printf "%s:%v" .cephImage.repository .cephImage.tag) -}}
  {{- end -}}
  {{- $_ := set $spec "cephVersion" (mergeOverwrite $version $spec.cephVersion) -}}
  {{- range $key, $value := pick .monitoring "enabled" "metricsDisabled" "interval" "externalMgrEndpoints" "externalMgrPrometheusPort" -}}
    {{- if and $value (not (hasKey $spec.monitoring $key)) -}}
      {{- $_ := set $spec.monitoring $key $value -}}
    {{- end -}}
  {{- end -}}

  {{- if $spec.external.enable -}}
    {{- $_ := set $spec "dashboard" dict -}}
  {{- else -}}
    {{- if not $spec.cephVersion.image -}}
      {{- fail "cephImage is incomplete; set both cephImage.repository and cephImage.tag" -}}
    {{- end -}}
    {{- if not (or $spec.dataDirHostPath $spec.mon.volumeClaimTemplate) -}}
      {{- fail "cephClusterSpec.dataDirHostPath is missing; name a directory such as /var/lib/rook. If cephClusterSpec is empty in your values, remove that key, because an empty key discards the defaults" -}}
    {{- end -}}
    {{- if not (hasKey $spec.storage "useAllNodes") -}}
      {{- $_ := set $spec.storage "useAllNodes" (empty $spec.storage.nodes) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{/* Removes every key that is null, at any depth. */}}
{{- define "rookery-cluster.dropNulls" -}}
  {{- if kindIs "map" . -}}
    {{- range $key, $value := . -}}
      {{- if kindIs "invalid" $value -}}
        {{- $_ := unset $ $key -}}
      {{- else -}}
        {{- include "rookery-cluster.dropNulls" $value -}}
      {{- end -}}
    {{- end -}}
  {{- else if kindIs "slice" . -}}
    {{- range compact . -}}
      {{- include "rookery-cluster.dropNulls" . -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{/* Checks the types of a map's values, and replaces a missing map with an empty map.
Arguments: the map, its path, and its keys grouped by type. */}}
{{- define "rookery-cluster.expect" -}}
  {{- $map := index . 0 -}}
  {{- $at := index . 1 -}}
  {{- $words := dict "map" "a map" "slice" "a list" "bool" "true or false, without quotes" "string" "a string" -}}
  {{- range $kind, $keys := index . 2 -}}
    {{- range $key := $keys -}}
      {{- $value := get $map $key -}}
      {{- if and $value (not (kindIs $kind $value)) -}}
        {{- fail (printf "%s%s is %s; write %s" $at $key (toJson $value) (get $words $kind)) -}}
      {{- else if and (not $value) (eq $kind "map") -}}
        {{- $_ := set $map $key dict -}}
      {{- else if not (kindIs $kind $value) -}}
        {{- $_ := unset $map $key -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{/* Prints a scalar as a string. Numbers are printed as JSON, so that large numbers get no exponent.
Arguments: the scalar and its path. */}}
{{- define "rookery-cluster.text" -}}
  {{- $value := index . 0 -}}
  {{- if or (kindIs "map" $value) (kindIs "slice" $value) -}}
    {{- fail (printf "%s is %s; write a string, in quotes" (index . 1) (toJson $value)) -}}
  {{- end -}}
  {{- kindIs "string" $value | ternary $value (toJson $value) -}}
{{- end -}}

{{/* Validates an object's name. Arguments: the name and its path. */}}
{{- define "rookery-cluster.name" -}}
  {{- if not (index . 0) -}}
    {{- fail (printf "%s is missing; give a name" (index . 1)) -}}
  {{- end -}}
  {{- $name := include "rookery-cluster.text" . -}}
  {{- if not (regexMatch `^[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?$` $name) -}}
    {{- fail (printf "%s is %q; use lower-case letters and digits, with - or . between them" (index . 1) $name) -}}
  {{- end -}}
  {{- $name -}}
{{- end -}}

{{/* Fails if two objects of one kind have the same name. Arguments: the names so far, a kind, a name and its path. */}}
{{- define "rookery-cluster.takeName" -}}
  {{- $key := printf "%s/%s" (index . 1) (index . 2) -}}
  {{- if hasKey (first .) $key -}}
    {{- fail (printf "%s and %s both use the name %q; rename one of them" (get (first .) $key) (index . 3) (index . 2)) -}}
  {{- end -}}
  {{- $_ := set (first .) $key (index . 3) -}}
{{- end -}}

{{/* Prints a value if it is allowed. Arguments: the value, its path, and the allowed values with the default first. */}}
{{- define "rookery-cluster.oneOf" -}}
  {{- $choices := index . 2 -}}
  {{- $value := index . 0 | default (first $choices) -}}
  {{- if not (has $value $choices) -}}
    {{- fail (printf "%s is %s; write %s" (index . 1) (toJson $value) (join " or " $choices)) -}}
  {{- end -}}
  {{- $value -}}
{{- end -}}
