apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: pod-credentials-guard
rules:
  - {apiGroups: [""], resources: [pods], verbs: [list, watch]}
  - {apiGroups: [batch], resources: [cronjobs], verbs: [list, watch]}
  - {apiGroups: [""], resources: [secrets, serviceaccounts], verbs: [get]}
  # To see that a namespace is being deleted.
  - {apiGroups: [""], resources: [namespaces], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: pod-credentials-guard
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: pod-credentials-guard}
subjects:
  - {kind: ServiceAccount, name: pod-credentials-guard, namespace: kubewarden}
---
# A list without the right to it never returns, so the policy asks first. No RoleBinding can grant that.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: pod-credentials-guard-reviews
rules:
  - {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: pod-credentials-guard-reviews
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: pod-credentials-guard-reviews}
subjects:
  - {kind: ServiceAccount, name: pod-credentials-guard, namespace: kubewarden}
