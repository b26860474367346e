{{- $v := include "rookery-cluster.values" . | fromJson -}}
{{- range $store := $v.cephObjectStores -}}
  {{- include "rookery-cluster.resource" (dict "root" $ "kind" "CephObjectStore" "name" .name "spec" .spec) -}}
  {{- if .storageClass.enabled -}}
    {{- include "rookery-cluster.storageClass" (dict "root" $ "entry" . "provisioner" (print $.Release.Namespace ".ceph.rook.io/bucket")
      "base" (dict "objectStoreName" .name "objectStoreNamespace" $.Release.Namespace) "given" .storageClass.parameters) -}}
  {{- end -}}

  {{- include "rookery-cluster.expect" (list .spec (print .at ".spec.") (dict "map" (list "gateway"))) -}}
  {{- $gateway := .spec.gateway -}}
  {{- /* The Service has the secure port only while there is a certificate. */ -}}
  {{- $certificate := or $gateway.sslCertificateRef (dig "service" "annotations" "service.beta.openshift.io/serving-cert-secret-name" "" $gateway) -}}
  {{- $served := or (and $certificate $gateway.securePort) $gateway.port $gateway.securePort -}}
  {{- range $key, $kind := dict "ingress" "Ingress" "route" "HTTPRoute" -}}
    {{- $from := get $store $key -}}
    {{- $at := printf "%s.%s" $store.at $key -}}
    {{- include "rookery-cluster.expect" (list $from (print $at ".") (dict "bool" (list "enabled"))) -}}
    {{- if $from.enabled -}}
      {{- $port := $from.port | default $served | int -}}
      {{- if or (lt $port 1) (gt $port 65535) -}}
        {{- fail (printf "%s has no valid port; set %s.port or %s.spec.gateway.port to a number such as 80" $at $at $store.at) -}}
      {{- end -}}
      {{- include "rookery-cluster.entrance" (dict "root" $ "kind" $kind "name" $store.name "from" $from "at" $at
        "service" (print "rook-ceph-rgw-" $store.name) "port" $port) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
