- type: Exchange
  request: |
    !KubernetesCanI
    request:
      groups:
      - system:authenticated
      - system:serviceaccounts
      - system:serviceaccounts:kubewarden
      resource_attributes:
        group: ''
        name: null
        namespace: guarded
        resource: pods
        subresource: null
        verb: list
        version: null
      user: system:serviceaccount:kubewarden:pod-credentials
    disable_cache: false
  response:
    type: Success
    payload: '{"allowed":true,"reason":"RBAC: allowed by ClusterRoleBinding \"guard\" of ClusterRole \"pod-credentials-guard\" to ServiceAccount \"pod-credentials/kubewarden\""}'
- type: Exchange
  request: |
    !KubernetesCanI
    request:
      groups:
      - system:authenticated
      - system:serviceaccounts
      - system:serviceaccounts:kubewarden
      resource_attributes:
        group: ''
        name: null
        namespace: guarded
        resource: pods
        subresource: null
        verb: watch
        version: null
      user: system:serviceaccount:kubewarden:pod-credentials
    disable_cache: false
  response:
    type: Success
    payload: '{"allowed":true,"reason":"RBAC: allowed by ClusterRoleBinding \"guard\" of ClusterRole \"pod-credentials-guard\" to ServiceAccount \"pod-credentials/kubewarden\""}'
- type: Exchange
  request: |
    !KubernetesListResourceNamespace
    api_version: v1
    kind: Pod
    namespace: guarded
    label_selector: null
    field_selector: null
    field_masks:
    - spec.containers.env.valueFrom.secretKeyRef
    - spec.containers.envFrom.secretRef
    - spec.containers.image
    - spec.containers.imagePullPolicy
    - spec.containers.name
    - spec.containers.volumeDevices.name
    - spec.containers.volumeMounts.name
    - spec.containers.volumeMounts.subPath
    - spec.imagePullSecrets
    - spec.initContainers.env.valueFrom.secretKeyRef
    - spec.initContainers.envFrom.secretRef
    - spec.initContainers.image
    - spec.initContainers.imagePullPolicy
    - spec.initContainers.name
    - spec.initContainers.volumeDevices.name
    - spec.initContainers.volumeMounts.name
    - spec.initContainers.volumeMounts.subPath
    - spec.volumes.azureFile
    - spec.volumes.csi
    - spec.volumes.flexVolume
    - spec.volumes.image
    - spec.volumes.iscsi
    - spec.volumes.name
    - spec.volumes.projected.sources.secret
    - spec.volumes.secret
    - status.phase
  response:
    type: Success
    payload: '{"apiVersion":"v1","kind":"PodList","metadata":{},"items":[{"metadata":{"annotations":{},"creationTimestamp":"2026-12-29T10:12:28Z","generation":1,"managedFields":[],"name":"reader","namespace":"guarded","resourceVersion":"270","uid":"f1a3f3ce-eaf6-4729-bc25-63eb226ab109"},"spec":{"containers":[{"env":[{"valueFrom":{"secretKeyRef":{"key":"password","name":"db"}}}],"image":"public.example.com/app:1","imagePullPolicy":"IfNotPresent","name":"app","volumeMounts":[{"name":"kube-api-access-ptj4d"}]}],"volumes":[{"name":"kube-api-access-ptj4d","projected":{"sources":[{},{},{}]}}]},"status":{"phase":"Pending"}}]}'
