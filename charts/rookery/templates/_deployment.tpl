{{/* Applies the values to the operator's Deployment, in place. Arguments: the values and the Deployment. */}}
{{- define "rookery.adjustDeployment" -}}
{{- $values := index . 0 }}
{{- $spec := (index . 1).spec }}
{{- $pod := $spec.template.spec }}
{{- $container := first $pod.containers }}

{{- with $values.image }}
{{- $packaged := regexFind `(:[^/:@]+)?(@.+)?$` $container.image }}
{{- $repository := .repository | default (trimSuffix $packaged $container.image) }}
{{- $_ := set $container "image" (print $repository (empty .tag | ternary $packaged (printf ":%v" .tag))) }}
{{- with .pullPolicy }}{{ $_ := set $container "imagePullPolicy" . }}{{ end }}
{{- end }}
{{- with $values.resources }}{{ $_ := set $container "resources" . }}{{ end }}
{{- range $key, $value := $values.containerSecurityContext }}{{ $_ := set $container.securityContext $key $value }}{{ end }}

{{- range $key := list "nodeSelector" "tolerations" "affinity" "priorityClassName" "imagePullSecrets" }}
{{- with get $values $key }}{{ $_ := set $pod $key . }}{{ end }}
{{- end }}
{{- $metadata := $spec.template.metadata }}
{{- range $key, $value := $values.operatorPodLabels }}
{{- $_ := merge $metadata (dict "labels" (dict $key (toString $value))) }}
{{- end }}
{{- range $key, $value := $values.annotations }}
{{- $_ := merge $metadata (dict "annotations" (dict $key (toString $value))) }}
{{- end }}

{{- if include "rookery.isTrue" $values.useOperatorHostNetwork }}
{{- $_ := merge $pod (dict "hostNetwork" true "dnsPolicy" "ClusterFirstWithHostNet") }}
{{- /* On the host network, a second pod could not bind the same ports. */}}
{{- $_ := set $spec "strategy" (dict "type" "RollingUpdate" "rollingUpdate" (dict "maxSurge" 0 "maxUnavailable" 1)) }}
{{- end }}
{{- if regexMatch `^\d+$` (toString $values.revisionHistoryLimit) }}{{ $_ := set $spec "revisionHistoryLimit" (int $values.revisionHistoryLimit) }}{{ end }}
{{- if include "rookery.isTrue" $values.scaleDownOperator }}{{ $_ := set $spec "replicas" 0 }}{{ end }}
{{- end }}
