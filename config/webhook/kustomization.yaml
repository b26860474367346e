resources:
  - manifests.yaml
  - own_writes.yaml
  - service.yaml
replacements:
  - source: {kind: ValidatingWebhookConfiguration, name: own-writes, fieldPath: webhooks.0.matchConditions}
    targets:
      - select: {kind: ValidatingWebhookConfiguration, name: validating-webhook-configuration}
        fieldPaths: ["webhooks.*.matchConditions"]
        options: {create: true}
