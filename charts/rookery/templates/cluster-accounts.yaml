{{- include "rookery.prepareValues" . }}
{{- /*
In the operator's namespace, Rook's cluster chart expects the operator chart to create these ServiceAccounts. Rook's
toolbox runs as rook-ceph-default. Rook's daemons run as the others until they are taken over. None has any rights.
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
