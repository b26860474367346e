{{- include "rookery.prepareValues" . }}
{{- $images := dict }}
{{- range $value, $key := dict "cephcsi" "plugin" "csiAddons" "addons" "registrar" "registrar" "provisioner" "provisioner"
  "snapshotter" "snapshotter" "attacher" "attacher" "resizer" "resizer" }}
{{- with get $.Values.csi $value }}
{{- if and .repository .tag }}{{ $_ := set $images $key (printf "%s:%v" .repository .tag) }}{{ end }}
{{- end }}
{{- end }}
# Drivers that the chart ceph-csi-drivers created for Rook also read their images from this ConfigMap.
apiVersion: v1
kind: ConfigMap
metadata:
  name: rook-csi-operator-image-set-configmap
  namespace: {{ include "rookery.csiNamespace" . | quote }}
  annotations: {{- include "rookery.keep" . | nindent 4 }}
data: {{- toYaml $images | nindent 2 }}
---
{{- /* ceph-csi-operator does not watch the images' ConfigMap, so a new image has to change the Driver. */}}
{{- $annotations := dict "rookery.io/images" (toJson $images | sha256sum | trunc 16) }}
{{- $drivers := dict }}
{{- range $type, $driver := .Values.csi.drivers }}
{{- if not (has $type (list "rbd" "cephfs" "nfs")) }}
{{- fail (printf "csi.drivers.%s is not a driver; use rbd, cephfs or nfs" $type) }}
{{- end }}
{{- if include "rookery.isTrue" $driver.enabled }}
{{- $spec := dict
  "imageSet" (dict "name" "rook-csi-operator-image-set-configmap")
  "nodePlugin" (dict "serviceAccountName" "rookery-csi-node" "annotations" (deepCopy $annotations))
  "controllerPlugin" (dict "serviceAccountName" "rookery-csi-controller" "annotations" (deepCopy $annotations)) }}
{{- $spec = mergeOverwrite $spec (deepCopy $.Values.csi.driverSpec) (deepCopy $driver.spec) }}
{{- $_ := set $drivers (printf "%s.%s.csi.ceph.com" (include "rookery.driverPrefix" $) $type) (toYaml $spec) }}
{{- end }}
{{- end }}
# Rookery creates these Drivers. Helm cannot, because their CRD is part of this release.
apiVersion: v1
kind: ConfigMap
metadata:
  name: rookery-csi-drivers
  namespace: {{ include "rookery.csiNamespace" . | quote }}
data: {{- toYaml $drivers | nindent 2 }}
