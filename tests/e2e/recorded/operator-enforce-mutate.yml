- type: Exchange
  request: |
    !KubernetesGetResource
    api_version: v1
    kind: Secret
    name: operator-pull
    namespace: shop
    disable_cache: false
    field_masks: null
  response:
    type: Error
    message: Cannot find v1/Secret named 'operator-pull' inside of namespace 'Some("shop")'
- type: Exchange
  request: |
    !KubernetesGetResource
    api_version: v1
    kind: Secret
    name: regcred
    namespace: shop
    disable_cache: false
    field_masks: null
  response:
    type: Success
    payload: '{"apiVersion":"v1","kind":"Secret","metadata":{"creationTimestamp":"2026-12-25T20:27:02Z","managedFields":[{"apiVersion":"v1","fieldsType":"FieldsV1","fieldsV1":{"f:stringData":{"f:.dockerconfigjson":{}},"f:type":{}},"manager":"kubectl","operation":"Apply","time":"2026-12-25T20:27:02Z"}],"name":"regcred","namespace":"shop","resourceVersion":"232","uid":"63540f8b-8698-4bbd-acb0-b3ecb1fc3bc0"},"data":{".dockerconfigjson":"eyJhdXRocyI6IHsicmVnaXN0cnkuZXhhbXBsZS5jb20iOiB7InVzZXJuYW1lIjogInB1bGxlciIsICJwYXNzd29yZCI6ICJzM2NyZXQifX19"},"type":"kubernetes.io/dockerconfigjson"}'
- type: Exchange
  request: |
    !KubernetesGetResource
    api_version: v1
    kind: ServiceAccount
    name: default
    namespace: shop
    disable_cache: false
    field_masks: null
  response:
    type: Success
    payload: '{"apiVersion":"v1","kind":"ServiceAccount","metadata":{"creationTimestamp":"2026-12-25T20:27:02Z","name":"default","namespace":"shop","resourceVersion":"229","uid":"ed09d82f-e41a-4d49-8d3c-33a9a816240a"}}'
- type: Exchange
  request: |
    !KubernetesGetResource
    api_version: v1
    kind: Secret
    name: regcred
    namespace: shop
    disable_cache: true
    field_masks: null
  response:
    type: Success
    payload: '{"apiVersion":"v1","kind":"Secret","metadata":{"creationTimestamp":"2026-12-25T20:27:02Z","managedFields":[{"apiVersion":"v1","fieldsType":"FieldsV1","fieldsV1":{"f:stringData":{"f:.dockerconfigjson":{}},"f:type":{}},"manager":"kubectl","operation":"Apply","time":"2026-12-25T20:27:02Z"}],"name":"regcred","namespace":"shop","resourceVersion":"232","uid":"63540f8b-8698-4bbd-acb0-b3ecb1fc3bc0"},"data":{".dockerconfigjson":"eyJhdXRocyI6IHsicmVnaXN0cnkuZXhhbXBsZS5jb20iOiB7InVzZXJuYW1lIjogInB1bGxlciIsICJwYXNzd29yZCI6ICJzM2NyZXQifX19"},"type":"kubernetes.io/dockerconfigjson"}'
- type: Exchange
  request: |
    !KubernetesGetResource
    api_version: v1
    kind: ServiceAccount
    name: default
    namespace: shop
    disable_cache: true
    field_masks: null
  response:
    type: Success
    payload: '{"apiVersion":"v1","kind":"ServiceAccount","metadata":{"creationTimestamp":"2026-12-25T20:27:02Z","name":"default","namespace":"shop","resourceVersion":"229","uid":"ed09d82f-e41a-4d49-8d3c-33a9a816240a"}}'
