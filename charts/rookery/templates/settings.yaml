{{- include "rookery.prepareValues" . }}
{{- if not (include "rookery.isTrue" .Values.csiOnly) }}
{{- $settings := dict
  "ROOK_LOG_LEVEL" .Values.logLevel
  "ROOK_CURRENT_NAMESPACE_ONLY" .Values.currentNamespaceOnly
  "ROOK_CEPH_ALLOW_LOOP_DEVICES" .Values.allowLoopDevices
  "ROOK_HOSTPATH_REQUIRES_PRIVILEGED" .Values.hostpathRequiresPrivileged
  "ROOK_OBC_PROVISIONER_NAME_PREFIX" .Values.obcProvisionerNamePrefix
  "ROOKERY_CSI_NAMESPACE" (include "rookery.csiNamespace" .) }}
{{- /* These settings are left out unless they are set, to keep the default ConfigMap short. */}}
{{- $discover := .Values.discover }}
{{- $labels := $discover.podLabels }}
{{- if kindIs "map" $labels }}
{{- $pairs := list }}
{{- range $name, $value := $labels }}{{ $pairs = append $pairs (print $name "=" (toString $value)) }}{{ end }}
{{- $labels = join "," $pairs }}
{{- end }}
{{- range $name, $value := dict
  "ROOK_OBC_ALLOW_ADDITIONAL_CONFIG_FIELDS" .Values.obcAllowAdditionalConfigFields
  "ROOK_ENABLE_DISCOVERY_DAEMON" .Values.enableDiscoveryDaemon
  "ROOK_DISABLE_DEVICE_HOTPLUG" .Values.disableDeviceHotplug
  "DISCOVER_AGENT_NODE_AFFINITY" $discover.nodeAffinity
  "DISCOVER_AGENT_POD_LABELS" $labels
  "DISCOVER_DAEMON_RESOURCES" $discover.resources
  "DISCOVER_PRIORITY_CLASS_NAME" $discover.priorityClassName }}
{{- if $value }}{{ $_ := set $settings $name (kindIs "string" $value | ternary $value (toJson $value)) }}{{ end }}
{{- end }}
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
