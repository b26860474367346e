{{- include "rookery.prepareValues" . }}
{{- if include "rookery.isTrue" .Values.rbacAggregate.enableOBCs }}
{{- range $role, $verbs := dict "view" (list "get" "list" "watch") "edit" (list "create" "update" "patch" "delete" "deletecollection") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rookery-bucket-claims-{{ $role }}
  labels:
    rbac.authorization.k8s.io/aggregate-to-{{ $role }}: "true"
rules:
  - {apiGroups: [objectbucket.io], resources: [objectbucketclaims], verbs: {{ toJson $verbs }}}
{{- end }}
{{- end }}
