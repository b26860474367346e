{{/* Annotations that keep an object when the release or the Argo CD application is removed, or no longer has the object. */}}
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

{{/* A file that `make charts` has generated from config/, for the release's namespace. */}}
{{- define "rookery.generated" -}}
{{- $root := index . 0 }}
{{- $text := $root.Files.Get (printf "generated/%s.yaml" (index . 1)) | required "this folder is the chart's source; install the package that `make charts` writes" }}
{{- replace "namespace: rookery-system" (printf "namespace: %q" $root.Release.Namespace) $text }}
{{- end }}

{{/* Stops at a value of Rook's that cannot work here, or that would change a running cluster if it were ignored. */}}
{{- define "rookery.check" -}}
{{- $image := .Values.image | default dict }}
{{- if or (regexMatch "(^|/)rook/ceph$" (toString $image.repository)) (and (not $image.repository) (regexMatch `^v1\.\d\d\.` (toString $image.tag))) }}
{{- fail "image.repository or image.tag names Rook's image; remove both or name Rookery's image, and do not use --reuse-values" }}
{{- end }}
{{- if include "rookery.isTrue" .Values.enforceHostNetwork }}
{{- fail "enforceHostNetwork is not supported; set spec.network.provider to host in each CephCluster, and remove this value" }}
{{- end }}
{{- if not (has (.Values.customHostnameLabel | default "") (list "" "kubernetes.io/hostname")) }}
{{- fail "customHostnameLabel is not supported: nodes are found by kubernetes.io/hostname; remove this value only if both labels are equal on every node" }}
{{- end }}
{{- if and .Values.csi.installCsiOperator (ne (include "rookery.csiNamespace" .) .Release.Namespace) }}
{{- fail "csi.namespace is for a ceph-csi-operator that is already installed; remove it, or set csi.installCsiOperator to false" }}
{{- end }}
{{- end }}
