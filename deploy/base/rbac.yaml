# It must be in the namespace in which Kubewarden is installed.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: pod-credentials
  namespace: kubewarden
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: pod-credentials
rules:
  - apiGroups: [""]
    resources: [secrets, serviceaccounts]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: pod-credentials
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: pod-credentials}
subjects:
  - {kind: ServiceAccount, name: pod-credentials, namespace: kubewarden}
