{{/* Prints an object's metadata. Arguments: the user's map with labels and annotations, its path, and the chart's own
metadata, which takes precedence. */}}
{{- define "rookery-cluster.metadata" -}}
  {{- $from := index . 0 -}}
  {{- $at := index . 1 -}}
  {{- include "rookery-cluster.expect" (list $from (print $at ".") (dict "map" (list "labels" "annotations"))) -}}
  {{- $metadata := dict -}}
  {{- range $field, $given := pick $from "labels" "annotations" -}}
    {{- range $key, $value := $given -}}
      {{- $text := include "rookery-cluster.text" (list $value (printf "%s.%s.%s" $at $field $key)) -}}
      {{- $_ := mergeOverwrite $metadata (dict $field (dict $key $text)) -}}
    {{- end -}}
  {{- end -}}
  {{- mergeOverwrite $metadata (index . 2) | toYaml -}}
{{- end -}}

{{/* Prints the metadata of an object that neither Helm nor Argo CD may delete.
Keys: root and name; optionally from (the user's map) and at (its path). */}}
{{- define "rookery-cluster.keptMetadata" -}}
  {{- $from := .from | default dict -}}
  {{- $metadata := include "rookery-cluster.metadata" (list $from (.at | default "") (dict "name" .name "namespace" .root.Release.Namespace)) | fromYaml -}}
  {{- $argo := "argocd.argoproj.io/sync-options" -}}
  {{- $options := list (dig "annotations" $argo "" $metadata) "Prune=false" "Delete=false" | compact | join "," -}}
  {{- mergeOverwrite $metadata (dict "annotations" (dict "helm.sh/resource-policy" "keep" $argo $options)) | toYaml -}}
{{- end -}}

{{/* Prints a Ceph resource. Keys: kind, spec, and the keys of keptMetadata. */}}
{{- define "rookery-cluster.resource" }}
---
apiVersion: ceph.rook.io/v1
kind: {{ .kind }}
metadata:
  {{- include "rookery-cluster.keptMetadata" . | nindent 2 }}
spec:
  {{- toYaml .spec | nindent 2 }}
{{ end -}}

{{/* Prints the parameters of a StorageClass or VolumeSnapshotClass as strings.
Keys: root, base (the chart's parameters), given (the user's parameters) and at (their path). */}}
{{- define "rookery-cluster.parameters" -}}
  {{- $parameters := .base -}}
  {{- range $key, $value := .given -}}
    {{- $text := include "rookery-cluster.text" (list $value (printf "%s.parameters.%s" $.at $key)) -}}
    {{- $_ := set $parameters $key (tpl $text $.root) -}}
  {{- end -}}
  {{- toYaml $parameters -}}
{{- end -}}

{{/*
Prints a StorageClass. Keys: root, entry, provisioner, base, given, and driver (not for buckets).
If the user's parameters name any Secret, no Secret is added, because the parameters of an existing class cannot change.
*/}}
{{- define "rookery-cluster.storageClass" -}}
  {{- $class := .entry.storageClass -}}
  {{- $at := print .entry.at ".storageClass" -}}
  {{- $own := dict "name" $class.name -}}
  {{- if .driver -}}
    {{- $isDefault := "storageclass.kubernetes.io/is-default-class" -}}
    {{- if or (hasKey $class "isDefault") (not (and (kindIs "map" $class.annotations) (hasKey $class.annotations $isDefault))) -}}
      {{- $_ := set $own "annotations" (dict $isDefault ($class.isDefault | default false | toString)) -}}
    {{- end -}}
    {{- if not (keys .given | join " " | regexMatch `(?i)secret-?name\b`) -}}
      {{- range $use, $user := dict "provisioner" "provisioner" "controller-expand" "provisioner" "controller-publish" "provisioner" "node-stage" "node" -}}
        {{- $_ := set $.base (printf "csi.storage.k8s.io/%s-secret-name" $use) (printf "rook-csi-%s-%s" $.driver $user) -}}
        {{- $_ := set $.base (printf "csi.storage.k8s.io/%s-secret-namespace" $use) $.root.Release.Namespace -}}
      {{- end -}}
    {{- end -}}
  {{- end }}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  {{- include "rookery-cluster.metadata" (list $class $at $own) | nindent 2 }}
parameters:
  {{- include "rookery-cluster.parameters" (set . "at" $at) | nindent 2 }}
provisioner: {{ quote .provisioner }}
reclaimPolicy: {{ include "rookery-cluster.oneOf" (list $class.reclaimPolicy (print $at ".reclaimPolicy") (list "Delete" "Retain")) }}
volumeBindingMode: {{ include "rookery-cluster.oneOf" (list $class.volumeBindingMode (print $at ".volumeBindingMode") (list "Immediate" "WaitForFirstConsumer")) }}
  {{- if .driver }}
allowVolumeExpansion: {{ dig "allowVolumeExpansion" true $class }}
    {{- range $key, $value := pick $class "mountOptions" "allowedTopologies" }}
      {{- if $value }}
{{ dict $key $value | toYaml }}
      {{- end }}
    {{- end }}
  {{- end }}
{{ end -}}

{{/* Prints an Ingress or an HTTPRoute.
Keys: root, kind, name, service, port, from (the user's map) and at (its path); for an Ingress, optionally portName. */}}
{{- define "rookery-cluster.entrance" -}}
  {{- include "rookery-cluster.expect" (list .from (print .at ".") (dict "map" (list "host") "slice" (list "tls" "parentRefs"))) -}}
  {{- $host := .from.host -}}
  {{- if not $host.name -}}
    {{- fail (printf "%s.host.name is missing; give a host name such as ceph.example.com, or remove %s" .at .at) -}}
  {{- end -}}
  {{- $path := $host.path | default "/" -}}
  {{- $typeAt := print .at ".host.pathType" }}
---
apiVersion: {{ eq .kind "Ingress" | ternary "networking.k8s.io/v1" "gateway.networking.k8s.io/v1" }}
kind: {{ .kind }}
metadata:
  {{- include "rookery-cluster.metadata" (list .from .at (dict "name" .name "namespace" .root.Release.Namespace)) | nindent 2 }}
spec:
  {{- if eq .kind "Ingress" }}
  {{- with .from.ingressClassName }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .from.tls }}
  tls:
    {{- toYaml . | nindent 4 }}
  {{- end }}
  rules:
    - host: {{ quote $host.name }}
      http:
        paths:
          - path: {{ quote $path }}
            pathType: {{ include "rookery-cluster.oneOf" (list $host.pathType $typeAt (list "Prefix" "Exact" "ImplementationSpecific")) }}
            backend:
              service:
                name: {{ quote .service }}
                port: {{ empty .portName | ternary (dict "number" (int .port)) (dict "name" .portName) | toJson }}
  {{- else }}
  {{- if not .from.parentRefs }}
    {{- fail (printf "%s.parentRefs is missing; list a Gateway, as in [{name: public, namespace: gateways}]" .at) }}
  {{- end }}
  parentRefs:
    {{- toYaml .from.parentRefs | nindent 4 }}
  hostnames: [{{ quote $host.name }}]
  rules:
    - matches:
        - path:
            value: {{ quote $path }}
            type: {{ include "rookery-cluster.oneOf" (list $host.pathType $typeAt (list "PathPrefix" "Exact" "RegularExpression")) }}
      backendRefs:
        - name: {{ quote .service }}
          port: {{ int .port }}
  {{- end }}
{{ end -}}
