# A server of its own keeps Secrets away from all other policies.
apiVersion: policies.kubewarden.io/v1
kind: PolicyServer
metadata:
  name: pod-credentials
spec:
  # Use the image of your default server:
  #   kubectl get policyserver default -o jsonpath='{.spec.image}'
  image: ghcr.io/kubewarden/adm-controller/policy-server:v1.36.0-beta.1
  serviceAccountName: pod-credentials
  replicas: 2
  # Kubewarden makes a PodDisruptionBudget of this.
  minAvailable: 1
