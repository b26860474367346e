# The operator changes only finalizers on users' resources, so its own updates skip the webhooks.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: own-writes
  annotations:
    config.kubernetes.io/local-config: "true"
webhooks:
  - name: every
    matchConditions:
      - name: not-the-operators-own-edit
        expression: >-
          request.operation != 'UPDATE' || object.metadata.generation != oldObject.metadata.generation ||
          !has(request.options.fieldManager) || request.options.fieldManager != 'rookery'
