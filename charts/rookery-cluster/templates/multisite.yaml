{{- $v := include "rookery-cluster.values" . | fromJson -}}
{{- range $kind := list "ObjectRealm" "ObjectZoneGroup" "ObjectZone" -}}
  {{- range get $v (printf "ceph%ss" $kind) -}}
    {{- include "rookery-cluster.resource" (dict "root" $ "kind" (print "Ceph" $kind) "name" .name "spec" .spec) -}}
  {{- end -}}
{{- end -}}
