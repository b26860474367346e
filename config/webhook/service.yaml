apiVersion: v1
kind: Service
metadata:
  name: webhook-service
  namespace: system
spec:
  selector:
    app.kubernetes.io/name: rookery
    control-plane: controller-manager
  ports:
    - port: 443
      protocol: TCP
      targetPort: 9443
