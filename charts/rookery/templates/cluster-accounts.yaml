{{- include "rookery.prepareValues" . }}
{{- /*
Rook's cluster chart leaves these to the operator's chart in the operator's namespace. Its toolbox runs as the first.
Daemons run as the others until they have been taken over. None has any rights.
*/}}
{{- if not (include "rookery.isTrue" .Values.csiOnly) }}
{{- range list "default" "mgr" "osd" "rgw" }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: rook-ceph-{{ . }}
  namespace: {{ quote $.Release.Namespace }}
  annotations: {{- include "rookery.keep" $ | nindent 4 }}
{{- with $.Values.imagePullSecrets }}
imagePullSecrets: {{ toJson . }}
{{- end }}
{{- end }}
{{- end }}
