{{- $v := include "rookery-cluster.values" . | fromJson -}}
{{- $spec := dict -}}
{{- range $key, $value := $v.cephClusterSpec -}}
  {{- if or $value (not (kindIs "map" $value)) -}}
    {{- $_ := set $spec $key $value -}}
  {{- end -}}
{{- end -}}
{{- include "rookery-cluster.resource" (dict "root" $ "kind" "CephCluster" "name" $v.clusterName "spec" $spec
  "from" $v.cephClusterMetadata "at" "cephClusterMetadata") -}}

{{- with $v.configOverride }}
---
apiVersion: v1
kind: ConfigMap
data:
  {{- dict "config" (print (trimSuffix "\n" .) "\n") | toYaml | nindent 2 }}
metadata:
  {{- include "rookery-cluster.keptMetadata" (dict "root" $ "name" "rook-config-override") | nindent 2 }}
{{ end -}}

{{- $dashboard := $v.cephClusterSpec.dashboard -}}
{{- range $key, $kind := dict "ingress" "Ingress" "route" "HTTPRoute" -}}
  {{- with (get $v $key).dashboard -}}
    {{- if not $dashboard.enabled -}}
      {{- fail (printf "%s.dashboard is set, but the cluster has no dashboard; remove the value, or set cephClusterSpec.dashboard.enabled (external clusters have no dashboard)" $key) -}}
    {{- end -}}
    {{- $plain := not $dashboard.ssl -}}
    {{- include "rookery-cluster.entrance" (dict "root" $ "kind" $kind "name" (print $v.clusterName "-dashboard") "from" . "at" (print $key ".dashboard")
      "service" "rook-ceph-mgr-dashboard" "portName" (ternary "http-dashboard" "https-dashboard" $plain)
      "port" ($dashboard.port | default (ternary 7000 8443 $plain))) -}}
  {{- end -}}
{{- end -}}
