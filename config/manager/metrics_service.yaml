apiVersion: v1
kind: Service
metadata:
  name: metrics
  namespace: system
  labels:
    app.kubernetes.io/name: rookery
spec:
  selector:
    app.kubernetes.io/name: rookery
    control-plane: controller-manager
  ports:
    - name: metrics
      port: 8443
      protocol: TCP
      targetPort: 8443
