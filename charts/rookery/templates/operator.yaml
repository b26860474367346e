{{- include "rookery.prepareValues" . }}
{{- /* Everything that `make deploy` installs, except the namespace.
The CRDs are here and not in crds/, so that an upgrade updates them. */}}
{{- if not (include "rookery.isTrue" .Values.csiOnly) }}
{{- range include "rookery.generated" (list . "default") | splitList "\n---\n" }}
{{- $object := fromYaml . }}
{{- $wanted := ne $object.kind "Namespace" }}
{{- if eq $object.kind "CustomResourceDefinition" }}
{{- $wanted = include "rookery.isTrue" $.Values.crds.enabled }}
{{- $_ := merge $object.metadata (dict "annotations" (include "rookery.keep" $ | fromYaml)) }}
{{- else if hasPrefix "rbac.authorization.k8s.io/" $object.apiVersion }}
{{- $wanted = include "rookery.isTrue" $.Values.rbacEnable }}
{{- else if eq $object.kind "Deployment" }}
{{- include "rookery.adjustDeployment" (list $.Values $object) }}
{{- end }}
{{- if $wanted }}
---
{{ toYaml $object }}
{{- end }}
{{- end }}
{{- end }}
