{{/* Takes the user's map with labels and annotations, its path, and the chart's own metadata, which comes first. */}}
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

{{/* The metadata of an object that neither Helm nor Argo CD may delete. Takes root and name, and optionally from and at. */}}
{{- define "rookery-cluster.keptMetadata" -}}
  {{- $from := .from | default dict -}}
  {{- $metadata := include "rookery-cluster.metadata" (list $from (.at | default "") (dict "name" .name "namespace" .root.Release.Namespace)) | fromYaml -}}
  {{- $argo := "argocd.argoproj.io/sync-options" -}}
  {{- $options := list (dig "annotations" $argo "" $metadata) "Prune=false" "Delete=false" | compact | join "," -}}
  {{- mergeOverwrite $metadata (dict "annotations" (dict "helm.sh/resource-policy" "keep" $argo $options)) | toYaml -}}
{{- end -}}

{{/* A Ceph resource. Takes kind and spec, and what keptMetadata takes. */}}
{{- define "rookery-cluster.resource" }}
---
apiVersion: ceph.rook.io/v1
kind: {{ .kind }}
metadata:
  {{- include "rookery-cluster.keptMetadata" . | nindent 2 }}
spec:
  {{- toYaml .spec | nindent 2 }}
{{ end -}}

{{/* A class's parameters as strings. Takes root, the chart's own as base, and the user's as given, with their path as at. */}}
{{- define "rookery-cluster.parameters" -}}
  {{- $parameters := .base -}}
  {{- range $key, $value := .given -}}
    {{- $text := include "rookery-cluster.text" (list $value (printf "%s.parameters.%s" $.at $key)) -}}
    {{- $_ := set $parameters $key (tpl $text $.root) -}}
  {{- end -}}
  {{- toYaml $parameters -}}
{{- end -}}

{{/*
A StorageClass. Takes root, entry, provisioner, base, given, and for a volume's class the driver.
Parameters that name any Secret get no other, because those of an existing class cannot change.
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

{{/* An Ingress or an HTTPRoute. Takes root, kind, name, service, port, for an Ingress optionally portName, and the user's map as from, with its path as at. */}}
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
