{{- include "rookery.prepareValues" . }}
{{- if include "rookery.isTrue" .Values.monitoring.enabled }}
{{- range $folder := list "prometheus" "grafana" }}
{{- range include "rookery.generated" (list $ $folder) | splitList "\n---\n" }}
{{- $object := fromYaml . }}
{{- range $key, $value := $.Values.monitoring.labels }}
{{- $_ := merge $object.metadata (dict "labels" (dict $key (toString $value))) }}
{{- end }}
---
{{ toYaml $object }}
{{- end }}
{{- end }}
{{- end }}
