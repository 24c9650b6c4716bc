apiVersion: v1
kind: ServiceAccount
metadata:
  name: pod-credentials-guard
  namespace: kubewarden
---
# The guard's watches can stall a server's look-ups, so it shares none with the pods' policies.
apiVersion: policies.kubewarden.io/v1
kind: PolicyServer
metadata:
  name: pod-credentials-guard
# kustomization.yaml copies it from base/policy-server.yaml.
spec:
  serviceAccountName: pod-credentials-guard
---
# One module that cannot be loaded stops the server's pods from starting, so tenants may add none.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: pod-credentials-guard-server
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [policies.kubewarden.io]
        apiVersions: ["*"]
        resources: [admissionpolicies, admissionpolicygroups]
        operations: [CREATE]
  validations:
    - expression: "!has(object.spec.policyServer) || object.spec.policyServer != 'pod-credentials-guard'"
      message: The policy server pod-credentials-guard takes no namespaced policies. Name another in policyServer.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: pod-credentials-guard-server
spec:
  policyName: pod-credentials-guard-server
  validationActions: [Deny]
