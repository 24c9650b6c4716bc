# A server of its own keeps Secrets away from all other policies.
apiVersion: policies.kubewarden.io/v1
kind: PolicyServer
metadata:
  name: pod-credentials
spec:
  # Use the image of your default server:
  #   kubectl get policyserver default -o jsonpath='{.spec.image}'
  image: ghcr.io/kubewarden/adm-controller/policy-server:v1.39.0
  serviceAccountName: pod-credentials
  replicas: 2
  # Kubewarden makes a PodDisruptionBudget of this.
  maxUnavailable: 1
  priorityClassName: pod-credentials
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 100
          podAffinityTerm:
            topologyKey: kubernetes.io/hostname
            labelSelector:
              matchExpressions: [{key: kubewarden/policy-server, operator: In, values: [pod-credentials]}]
  # Far beyond the policies' timeoutSeconds, so that the API server always gives up first.
  env: [{name: KUBEWARDEN_POLICY_TIMEOUT, value: "30"}]
  requests: {cpu: 100m, memory: 256Mi}
  # No CPU limit: a throttled evaluation would keep pods waiting.
  limits: {memory: 1Gi}
  # Left out, this would let a tenant's policy use the server's registry credentials.
  namespacedPoliciesCapabilities: []
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: pod-credentials
value: 1000000
description: The policy servers of pod-credentials, which every new pod waits for.
---
# One module that cannot be loaded stops the server's pods from starting, so tenants may add none.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: pod-credentials-server
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [policies.kubewarden.io]
        apiVersions: ["*"]
        resources: [admissionpolicies, admissionpolicygroups]
        operations: [CREATE]
  validations:
    - expression: "!has(object.spec.policyServer) || object.spec.policyServer != 'pod-credentials'"
      message: The policy server pod-credentials takes no namespaced policies. Name another in policyServer.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: pod-credentials-server
spec:
  policyName: pod-credentials-server
  validationActions: [Deny]
