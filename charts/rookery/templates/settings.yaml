{{- include "rookery.prepareValues" . }}
{{- if not (include "rookery.isTrue" .Values.csiOnly) }}
{{- $settings := dict
  "ROOK_LOG_LEVEL" .Values.logLevel
  "ROOK_CURRENT_NAMESPACE_ONLY" .Values.currentNamespaceOnly
  "ROOK_CEPH_ALLOW_LOOP_DEVICES" .Values.allowLoopDevices
  "ROOK_HOSTPATH_REQUIRES_PRIVILEGED" .Values.hostpathRequiresPrivileged
  "ROOK_OBC_PROVISIONER_NAME_PREFIX" .Values.obcProvisionerNamePrefix
  "ROOKERY_CSI_NAMESPACE" (include "rookery.csiNamespace" .) }}
{{- range $name, $value := .Values.settings }}{{ $_ := set $settings $name $value }}{{ end }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: rook-ceph-operator-config
  namespace: {{ quote .Release.Namespace }}
data:
  {{- range $name, $value := $settings }}
  {{- if not (has (toString $value) (list "" "<nil>")) }}
  {{ quote $name }}: {{ quote $value }}
  {{- end }}
  {{- end }}
{{- end }}
