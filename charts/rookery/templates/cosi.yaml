{{- include "rookery.prepareValues" . }}
{{- /* A CephCOSIDriver in the operator's namespace runs as this ServiceAccount. */}}
{{- if not (include "rookery.isTrue" .Values.csiOnly) }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: objectstorage-provisioner
  namespace: {{ quote .Release.Namespace }}
{{- with .Values.imagePullSecrets }}
imagePullSecrets: {{ toJson . }}
{{- end }}
{{- if include "rookery.isTrue" .Values.rbacEnable }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rookery-cosi-{{ .Release.Namespace }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rookery-cosi-driver}
subjects:
  - {kind: ServiceAccount, name: objectstorage-provisioner, namespace: {{ quote .Release.Namespace }}}
{{- end }}
{{- end }}
