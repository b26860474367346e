{{- include "rookery.prepareValues" . }}
{{- /* The drivers outlive the release, so that applications can still mount and unmount their volumes. */}}
{{- $namespace := include "rookery.csiNamespace" . | quote }}
{{- $keep := include "rookery.keep" . | fromYaml | toJson }}
{{- range $plugin := list "controller" "node" }}
{{- $name := print "rookery-csi-" $plugin }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: {{ $name }}, namespace: {{ $namespace }}, annotations: {{ $keep }}}
{{- with $.Values.imagePullSecrets }}
imagePullSecrets: {{ toJson . }}
{{- end }}
{{- if include "rookery.isTrue" $.Values.rbacEnable }}
{{- range $kind, $rules := $.Files.Get (printf "csi-rules/%s.yaml" $plugin) | fromYaml }}
{{- $metadata := printf "{name: %s, %sannotations: %s}" $name (eq $kind "Role" | ternary (printf "namespace: %s, " $namespace) "") $keep }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {{ $metadata }}
rules: {{- toYaml $rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{ $metadata }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $name }}}
subjects: [{kind: ServiceAccount, name: {{ $name }}, namespace: {{ $namespace }}}]
{{- end }}
{{- end }}
{{- end }}
