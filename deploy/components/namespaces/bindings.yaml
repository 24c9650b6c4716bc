# Repeat these for each namespace. Without the guard, leave the second out.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: pod-credentials, namespace: "shop"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: pod-credentials}
subjects: [{kind: ServiceAccount, name: pod-credentials, namespace: kubewarden}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: pod-credentials-guard, namespace: "shop"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: pod-credentials-guard}
subjects: [{kind: ServiceAccount, name: pod-credentials-guard, namespace: kubewarden}]
