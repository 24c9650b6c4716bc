{{/* A PolicyServer and its account, closed to namespaced policies. Takes `name` and `values`. */}}
{{- define "pod-credentials.own-server" -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .name }}
  namespace: {{ .values.kubewardenNamespace | quote }}
---
# A server of its own keeps Secrets away from all other policies.
apiVersion: policies.kubewarden.io/v1
kind: PolicyServer
metadata:
  name: {{ .name }}
spec:
  serviceAccountName: {{ .name }}
  {{- toYaml .values.server.spec | nindent 2 }}
---
# One module that cannot be loaded stops the server's pods from starting, so tenants may add none.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ .name }}-server
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [policies.kubewarden.io]
        apiVersions: ["*"]
        resources: [admissionpolicies, admissionpolicygroups]
        operations: [CREATE]
  validations:
    - expression: "!has(object.spec.policyServer) || object.spec.policyServer != '{{ .name }}'"
      message: The policy server {{ .name }} takes no namespaced policies. Name another in policyServer.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ .name }}-server
spec:
  policyName: {{ .name }}-server
  validationActions: [Deny]
{{- end }}
