# Under emulation, an exec probe takes seconds of CPU time. Ten OSDs' readiness probes would leave none for the OSDs.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: {name: vm-probes}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  matchConditions:
    - name: tolerates-vm
      expression: object.spec.?tolerations.orValue([]).exists(t, t.?key.orValue("") == "lab.local/vm")
    - name: pinned-to-vm
      expression: object.spec.?nodeSelector[?"kubernetes.io/hostname"].orValue("v").startsWith("v")
    - name: has-exec-probe
      expression: object.spec.containers[0].?readinessProbe.?exec.hasValue()
  reinvocationPolicy: Never
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          [JSONPatch{op: "replace", path: "/spec/containers/0/readinessProbe/periodSeconds", value: 60},
           JSONPatch{op: "replace", path: "/spec/containers/0/readinessProbe/timeoutSeconds", value: 50}]
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata: {name: vm-probes}
spec: {policyName: vm-probes}
