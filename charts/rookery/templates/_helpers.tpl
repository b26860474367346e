{{/* Annotations that stop Helm and Argo CD from deleting an object, both on uninstall and when pruning. */}}
{{- define "rookery.keep" -}}
helm.sh/resource-policy: keep
argocd.argoproj.io/sync-options: Prune=false,Delete=false
{{- end }}

{{/* Prints "true" for true, also if it was written as a string, and otherwise nothing. */}}
{{- define "rookery.isTrue" -}}
{{- if eq (toString . | lower) "true" }}true{{ end }}
{{- end }}

{{- define "rookery.csiNamespace" -}}
{{- .Values.csi.namespace | default .Release.Namespace }}
{{- end }}

{{/* Rook's cluster chart expects the operator's namespace here. The samples expect rook-ceph. */}}
{{- define "rookery.driverPrefix" -}}
{{- .Values.csi.csiDriverNamePrefix | default (eq .Release.Namespace "rookery-system" | ternary "rook-ceph" .Release.Namespace) }}
{{- end }}

{{/* Prints a file that `make charts` generated from config/, with the release's namespace filled in. */}}
{{- define "rookery.generated" -}}
{{- $root := index . 0 }}
{{- $text := $root.Files.Get (printf "generated/%s.yaml" (index . 1)) | required "the chart's source folder cannot be installed; run `make charts`, and install the package in dist/charts" }}
{{- replace "namespace: rookery-system" (printf "namespace: %q" $root.Release.Namespace) $text }}
{{- end }}

{{/* Restores the default of each key that has no value, which Helm drops. Arguments: the values and the defaults. */}}
{{- define "rookery.restoreDefaults" -}}
{{- $values := index . 0 }}
{{- range $key, $default := index . 1 }}
{{- $value := index $values $key }}
{{- if kindIs "invalid" $value }}
{{- $_ := set $values $key $default }}
{{- else if and (kindIs "map" $default) (kindIs "map" $value) }}
{{- include "rookery.restoreDefaults" (list $value $default) }}
{{- end }}
{{- end }}
{{- end }}

{{/*
Every template calls this first. It fills in the defaults, and fails on a value that cannot work, or that would change a
running cluster if it were ignored.
*/}}
{{- define "rookery.prepareValues" -}}
{{- include "rookery.restoreDefaults" (list .Values (.Files.Get "generated/values.yaml" | fromYaml)) }}
{{- $image := .Values.image }}
{{- if or (regexMatch "(^|/)rook/ceph$" (toString $image.repository)) (and (not $image.repository) (regexMatch `^v1\.\d\d\.` (toString $image.tag))) }}
{{- fail "image.repository or image.tag names Rook's image; remove both or name Rookery's image, and do not use --reuse-values" }}
{{- end }}
{{- if include "rookery.isTrue" .Values.enforceHostNetwork }}
{{- fail "enforceHostNetwork is not supported; set spec.network.provider to host in each CephCluster, and remove this value" }}
{{- end }}
{{- if not (has (.Values.customHostnameLabel | default "") (list "" "kubernetes.io/hostname")) }}
{{- fail "customHostnameLabel is not supported, because Rookery finds nodes by the label kubernetes.io/hostname; remove this value only if both labels are equal on every node" }}
{{- end }}
{{- if not (kindIs "bool" .Values.csi.installCsiOperator) }}
{{- fail "csi.installCsiOperator must be true or false, without quotes; with any quoted value, Helm would install ceph-csi-operator" }}
{{- end }}
{{- if and .Values.csi.installCsiOperator (ne (include "rookery.csiNamespace" .) .Release.Namespace) }}
{{- fail "csi.namespace applies only to a ceph-csi-operator that is already installed; remove csi.namespace, or set csi.installCsiOperator to false" }}
{{- end }}
{{- end }}

{{/* Prints a line for each value that is set but unknown to the chart. Arguments: values, defaults and their path. */}}
{{- define "rookery.unknownValues" -}}
{{- $defaults := index . 1 }}
{{- $path := index . 2 }}
{{- range $key, $value := index . 0 }}
{{- $default := get $defaults $key }}
{{- if not (hasKey $defaults $key) }}
{{- if not (has (toJson $value) (list "null" "{}" "[]" `""`)) }}
  {{ $path }}{{ $key }}
{{- end }}
{{- else if and $default (kindIs "map" $default) (not (has $key (list "driverSpec" "ceph-csi-operator"))) }}
{{- include "rookery.unknownValues" (list $value $default (print $path $key ".")) }}
{{- end }}
{{- end }}
{{- end }}
