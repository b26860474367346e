apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: rookery
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: rookery
  endpoints:
    - port: metrics
      scheme: https
      # The namespace label is the cluster's, not the operator's.
      honorLabels: true
      bearerTokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token
      # The operator makes a new certificate at each start.
      tlsConfig:
        insecureSkipVerify: true
