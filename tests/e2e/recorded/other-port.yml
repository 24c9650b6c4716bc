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
    payload: '{"apiVersion":"v1","kind":"Secret","metadata":{"creationTimestamp":"2026-12-29T11:47:13Z","managedFields":[{"apiVersion":"v1","fieldsType":"FieldsV1","fieldsV1":{"f:stringData":{"f:.dockerconfigjson":{}},"f:type":{}},"manager":"kubectl","operation":"Apply","time":"2026-12-29T11:47:13Z"}],"name":"regcred","namespace":"shop","resourceVersion":"267","uid":"233ae091-cce2-4b5a-8045-ebce6042d1b7"},"data":{".dockerconfigjson":"eyJhdXRocyI6IHsicmVnaXN0cnkuZXhhbXBsZS5jb20iOiB7InVzZXJuYW1lIjogInB1bGxlciIsICJwYXNzd29yZCI6ICJzM2NyZXQifX19"},"type":"kubernetes.io/dockerconfigjson"}'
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
    payload: '{"apiVersion":"v1","kind":"ServiceAccount","metadata":{"creationTimestamp":"2026-12-29T11:47:13Z","name":"default","namespace":"shop","resourceVersion":"265","uid":"5edf4b1f-7c50-4fa2-a46b-1567dc4f0bb9"}}'
