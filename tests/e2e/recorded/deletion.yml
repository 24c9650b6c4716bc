- type: Exchange
  request: |
    !KubernetesCanI
    request:
      groups:
      - system:authenticated
      - system:serviceaccounts
      - system:serviceaccounts:kubewarden
      resource_attributes:
        group: batch
        name: null
        namespace: guarded
        resource: cronjobs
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
        group: batch
        name: null
        namespace: guarded
        resource: cronjobs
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
    api_version: batch/v1
    kind: CronJob
    namespace: guarded
    label_selector: null
    field_selector: null
    field_masks:
    - spec.jobTemplate.spec.template.spec.containers.env.valueFrom.secretKeyRef
    - spec.jobTemplate.spec.template.spec.containers.envFrom.secretRef
    - spec.jobTemplate.spec.template.spec.containers.image
    - spec.jobTemplate.spec.template.spec.containers.imagePullPolicy
    - spec.jobTemplate.spec.template.spec.containers.name
    - spec.jobTemplate.spec.template.spec.containers.volumeDevices.name
    - spec.jobTemplate.spec.template.spec.containers.volumeMounts.name
    - spec.jobTemplate.spec.template.spec.containers.volumeMounts.subPath
    - spec.jobTemplate.spec.template.spec.imagePullSecrets
    - spec.jobTemplate.spec.template.spec.initContainers.env.valueFrom.secretKeyRef
    - spec.jobTemplate.spec.template.spec.initContainers.envFrom.secretRef
    - spec.jobTemplate.spec.template.spec.initContainers.image
    - spec.jobTemplate.spec.template.spec.initContainers.imagePullPolicy
    - spec.jobTemplate.spec.template.spec.initContainers.name
    - spec.jobTemplate.spec.template.spec.initContainers.volumeDevices.name
    - spec.jobTemplate.spec.template.spec.initContainers.volumeMounts.name
    - spec.jobTemplate.spec.template.spec.initContainers.volumeMounts.subPath
    - spec.jobTemplate.spec.template.spec.serviceAccountName
    - spec.jobTemplate.spec.template.spec.volumes.azureFile
    - spec.jobTemplate.spec.template.spec.volumes.csi
    - spec.jobTemplate.spec.template.spec.volumes.flexVolume
    - spec.jobTemplate.spec.template.spec.volumes.image
    - spec.jobTemplate.spec.template.spec.volumes.iscsi
    - spec.jobTemplate.spec.template.spec.volumes.name
    - spec.jobTemplate.spec.template.spec.volumes.projected.sources.secret
    - spec.jobTemplate.spec.template.spec.volumes.secret
    - spec.suspend
  response:
    type: Success
    payload: '{"apiVersion":"batch/v1","kind":"CronJobList","metadata":{},"items":[]}'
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
    payload: '{"apiVersion":"v1","kind":"PodList","metadata":{},"items":[{"metadata":{"annotations":{},"creationTimestamp":"2026-12-29T11:47:15Z","generation":1,"managedFields":[],"name":"reader","namespace":"guarded","resourceVersion":"272","uid":"68aeb7bd-eba2-4bfb-b42e-83d465901dd5"},"spec":{"containers":[{"env":[{"valueFrom":{"secretKeyRef":{"key":"password","name":"db"}}}],"image":"public.example.com/app:1","imagePullPolicy":"IfNotPresent","name":"app","volumeMounts":[{"name":"kube-api-access-pdvw6"}]}],"volumes":[{"name":"kube-api-access-pdvw6","projected":{"sources":[{},{},{}]}}]},"status":{"phase":"Pending"}}]}'
