rules:
  - apiGroups: [""]
    apiVersions: [v1]
    resources: [pods]
    operations: [CREATE]
  - apiGroups: [""]
    apiVersions: [v1]
    resources: [replicationcontrollers]
    operations: [CREATE, UPDATE]
  - apiGroups: [apps]
    apiVersions: [v1]
    resources: [deployments, replicasets, statefulsets, daemonsets]
    operations: [CREATE, UPDATE]
  - apiGroups: [batch]
    apiVersions: [v1]
    resources: [jobs, cronjobs]
    operations: [CREATE, UPDATE]
mutating: true
executionMode: kubewarden-wapc
backgroundAudit: true
contextAwareResources:
  - {apiVersion: v1, kind: Secret}
  - {apiVersion: v1, kind: ServiceAccount}
  # Only for `phase: secrets`, which is installed with a rule of its own.
  - {apiVersion: v1, kind: Pod}
  - {apiVersion: batch/v1, kind: CronJob}
  - {apiVersion: v1, kind: Namespace}
hostCapabilities:
  - kubernetes/get_resource
  - kubernetes/list_resources_by_namespace
  - kubernetes/can_i
  - oci/v1/manifest_digest
annotations:
  io.artifacthub.displayName: Pod Credentials
  io.artifacthub.resources: Pod,ReplicationController,Deployment,ReplicaSet,StatefulSet,DaemonSet,Job,CronJob
  io.artifacthub.keywords: pod, secret, imagePullSecrets, ImagePullBackOff, registry, service account, token
  io.kubewarden.policy.title: pod-credentials-policy
  io.kubewarden.policy.version: 0.4.0
  io.kubewarden.policy.description: Rejects or repairs pods whose pull Secrets or service account token settings will not work
  io.kubewarden.policy.author: The pod-credentials-policy authors <maintainers@example.com>
  io.kubewarden.policy.url: https://example.com/pod-credentials-policy
  io.kubewarden.policy.source: https://example.com/pod-credentials-policy
  io.kubewarden.policy.ociUrl: registry.example.com/policies/pod-credentials-policy
  io.kubewarden.policy.license: Apache-2.0
  io.kubewarden.policy.severity: medium
  io.kubewarden.policy.category: Resource validation
