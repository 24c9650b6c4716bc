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
    payload: '{"apiVersion":"v1","kind":"Secret","metadata":{"creationTimestamp":"2026-12-29T11:17:01Z","managedFields":[{"apiVersion":"v1","fieldsType":"FieldsV1","fieldsV1":{"f:stringData":{"f:.dockerconfigjson":{}},"f:type":{}},"manager":"kubectl","operation":"Apply","time":"2026-12-29T11:17:01Z"}],"name":"regcred","namespace":"shop","resourceVersion":"266","uid":"bc7bd5c2-37c8-4ba1-a29c-31fa005d7144"},"data":{".dockerconfigjson":"eyJhdXRocyI6IHsicmVnaXN0cnkuZXhhbXBsZS5jb20iOiB7InVzZXJuYW1lIjogInB1bGxlciIsICJwYXNzd29yZCI6ICJzM2NyZXQifX19"},"type":"kubernetes.io/dockerconfigjson"}'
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
    payload: '{"apiVersion":"v1","kind":"ServiceAccount","metadata":{"creationTimestamp":"2026-12-29T11:17:01Z","name":"default","namespace":"shop","resourceVersion":"263","uid":"eedae3ce-b43b-417d-8fe4-b58100d26ac3"}}'
