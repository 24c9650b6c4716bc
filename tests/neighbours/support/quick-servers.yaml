# A policy server is probed every 10 s, and goes on for 30 s after it is told to end. The suites replace
# it some fifty times, so they shorten both.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: {name: quick-servers}
spec:
  reinvocationPolicy: Never
  matchConstraints:
    objectSelector: {matchExpressions: [{key: kubewarden/policy-server, operator: Exists}]}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |
          [JSONPatch{op: "add", path: "/spec/terminationGracePeriodSeconds", value: 2},
           JSONPatch{op: "add", path: "/spec/containers/0/readinessProbe/periodSeconds", value: 1},
           JSONPatch{op: "add", path: "/spec/containers/0/readinessProbe/failureThreshold", value: 30}]
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata: {name: quick-servers}
spec: {policyName: quick-servers}
