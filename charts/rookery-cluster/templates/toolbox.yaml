{{- $v := include "rookery-cluster.values" . | fromJson -}}
{{- $toolbox := $v.toolbox -}}
{{- if $toolbox.enabled -}}
{{- $spec := $v.cephClusterSpec -}}
{{- $image := $toolbox.image | default $spec.cephVersion.image -}}
{{- if or $toolbox.repository $toolbox.tag -}}
  {{- $parts := list ($toolbox.repository | default $v.cephImage.repository) ($toolbox.tag | default $v.cephImage.tag) -}}
  {{- $image = and (first $parts) (last $parts) (join ":" $parts) -}}
{{- end -}}
{{- if not $image -}}
  {{- fail "the toolbox image is incomplete; set both toolbox.repository and toolbox.tag" -}}
{{- end -}}
{{- $selector := dict "app" "rook-ceph-tools" -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "rookery-cluster.metadata" (list $toolbox "toolbox" (dict "name" "rook-ceph-tools" "namespace" .Release.Namespace "labels" $selector)) | nindent 2 }}
spec:
  replicas: 1
  selector:
    matchLabels: {{ toJson $selector }}
  template:
    metadata:
      {{- include "rookery-cluster.metadata" (list $toolbox "toolbox" (dict "labels" $selector)) | nindent 6 }}
    spec:
      serviceAccountName: rook-ceph-default
      automountServiceAccountToken: false
      enableServiceLinks: false
      {{- if or $spec.network.hostNetwork (eq (toString $spec.network.provider) "host") }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      {{- range $key, $value := pick $toolbox "affinity" "tolerations" "priorityClassName" }}
        {{- if $value }}
          {{- dict $key $value | toYaml | nindent 6 }}
        {{- end }}
      {{- end }}
      containers:
        - name: rook-ceph-tools
          image: {{ quote $image }}
          {{- with $spec.cephVersion.imagePullPolicy }}
          imagePullPolicy: {{ quote . }}
          {{- end }}
          command:
            - /bin/bash
            - -c
            - |
              {{- .Files.Get "files/toolbox.sh" | trim | nindent 14 }}
            - toolbox
            - /etc/rookery
            - /etc/ceph
          env:
            - name: CEPH_USER
              valueFrom:
                secretKeyRef: {name: rook-ceph-mon, key: ceph-username}
            - name: CEPH_ARGS
              value: --name=$(CEPH_USER)
          resources:
            {{- toYaml $toolbox.resources | nindent 12 }}
          securityContext:
            {{- toYaml $toolbox.containerSecurityContext | nindent 12 }}
          volumeMounts:
            - {name: connection, mountPath: /etc/rookery, readOnly: true}
            - {name: conf, mountPath: /etc/ceph}
      volumes:
        - name: conf
          emptyDir: {}
        - name: connection
          projected:
            sources:
              - secret:
                  name: rook-ceph-mon
                  items: [{key: ceph-secret, path: key}]
              - configMap:
                  name: rook-ceph-mon-endpoints
                  items: [{key: data, path: mons}]
              - configMap:
                  name: rook-config-override
                  items: [{key: config, path: override}]
                  optional: true
{{- end }}
