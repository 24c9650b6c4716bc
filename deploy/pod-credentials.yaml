# The whole install, in the mode warn. Written by `make generate`.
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
- apiGroups:
  - ""
  resources:
  - secrets
  - serviceaccounts
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: pod-credentials
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: pod-credentials
subjects:
- kind: ServiceAccount
  name: pod-credentials
  namespace: kubewarden
---
apiVersion: scheduling.k8s.io/v1
description: The policy servers of pod-credentials, which every new pod waits for.
kind: PriorityClass
metadata:
  name: pod-credentials
value: 1000000
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: pod-credentials-server
spec:
  matchConstraints:
    resourceRules:
    - apiGroups:
      - policies.kubewarden.io
      apiVersions:
      - '*'
      operations:
      - CREATE
      resources:
      - admissionpolicies
      - admissionpolicygroups
  validations:
  - expression: '!has(object.spec.policyServer) || object.spec.policyServer != ''pod-credentials'''
    message: The policy server pod-credentials takes no namespaced policies. Name
      another in policyServer.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: pod-credentials-server
spec:
  policyName: pod-credentials-server
  validationActions:
  - Deny
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: pod-credentials-mutate
spec:
  backgroundAudit: false
  contextAwareResources:
  - apiVersion: v1
    kind: Secret
  - apiVersion: v1
    kind: ServiceAccount
  failurePolicy: Ignore
  matchConditions:
  - expression: '!has(object.metadata.annotations) || !(''kubernetes.io/config.mirror''
      in object.metadata.annotations)'
    name: is-no-mirror-pod
  module: registry://registry.example.com/policies/pod-credentials-policy:v0.4.0
  mutating: true
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values:
      - kube-system
      - kube-public
      - kube-node-lease
    - key: pod-credentials/exempt
      operator: NotIn
      values:
      - "true"
  policyServer: pod-credentials
  rules:
  - apiGroups:
    - ""
    apiVersions:
    - v1
    operations:
    - CREATE
    resources:
    - pods
  settings:
    phase: mutate
    warnOnly: true
  timeoutSeconds: 5
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  annotations:
    io.kubewarden.policy.category: Resource validation
    io.kubewarden.policy.severity: medium
  name: pod-credentials-validate
spec:
  backgroundAudit: true
  contextAwareResources:
  - apiVersion: v1
    kind: Secret
  - apiVersion: v1
    kind: ServiceAccount
  failurePolicy: Ignore
  matchConditions:
  - expression: request.kind.kind != 'Pod' || !has(object.metadata.annotations) ||
      !('kubernetes.io/config.mirror' in object.metadata.annotations)
    name: is-no-mirror-pod
  - expression: '!has(object.metadata.ownerReferences) || !object.metadata.ownerReferences.exists(owner,
      owner.kind + ''/'' + request.kind.kind in [''Deployment/ReplicaSet'', ''CronJob/Job''])'
    name: was-not-judged-with-its-owner
  - expression: 'request.operation != ''UPDATE'' || (request.kind.kind == ''CronJob''
      ? object.spec.jobTemplate.spec.template != oldObject.spec.jobTemplate.spec.template
      : object.spec.template != oldObject.spec.template)'
    name: has-a-new-template
  module: registry://registry.example.com/policies/pod-credentials-policy:v0.4.0
  mutating: false
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values:
      - kube-system
      - kube-public
      - kube-node-lease
    - key: pod-credentials/exempt
      operator: NotIn
      values:
      - "true"
  policyServer: pod-credentials
  rules:
  - apiGroups:
    - ""
    apiVersions:
    - v1
    operations:
    - CREATE
    resources:
    - pods
  - apiGroups:
    - ""
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - replicationcontrollers
  - apiGroups:
    - apps
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - deployments
    - replicasets
    - statefulsets
    - daemonsets
  - apiGroups:
    - batch
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - jobs
    - cronjobs
  settings:
    phase: validate-as-repaired
    warnOnly: true
  timeoutSeconds: 5
---
apiVersion: policies.kubewarden.io/v1
kind: PolicyServer
metadata:
  name: pod-credentials
spec:
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - podAffinityTerm:
          labelSelector:
            matchExpressions:
            - key: kubewarden/policy-server
              operator: In
              values:
              - pod-credentials
          topologyKey: kubernetes.io/hostname
        weight: 100
  env:
  - name: KUBEWARDEN_POLICY_TIMEOUT
    value: "30"
  image: ghcr.io/kubewarden/adm-controller/policy-server:v1.39.0
  limits:
    memory: 1Gi
  maxUnavailable: 1
  namespacedPoliciesCapabilities: []
  priorityClassName: pod-credentials
  replicas: 2
  requests:
    cpu: 100m
    memory: 256Mi
  serviceAccountName: pod-credentials
