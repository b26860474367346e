apiVersion: v1
kind: Service
metadata:
  creationTimestamp: null
  name: rookery-webhook-service
spec:
  ports:
  - port: 443
    protocol: TCP
    targetPort: 9443
  selector:
    app.kubernetes.io/name: rookery
    control-plane: controller-manager
status:
  loadBalancer: {}
