apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: both-policies
spec:
  # Where `make push` put the module.
  module: registry://registry.example.com/policies/pod-credentials-policy:v0.4.0
  policyServer: pod-credentials
  contextAwareResources:
    - {apiVersion: v1, kind: Secret}
    - {apiVersion: v1, kind: ServiceAccount}
  # Pods are still admitted while the policy server is down.
  failurePolicy: Ignore
  # The server's own limit, in policy-server.yaml, must be longer: passing that is a denial, whatever
  # failurePolicy says. On a server that has no such limit, add timeoutEvalSeconds: 5.
  timeoutSeconds: 5
  # Kubewarden adds its own namespace, and would drop matchLabels. Add those of your network and
  # storage plugins.
  namespaceSelector:
    matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: [kube-system, kube-public, kube-node-lease]
