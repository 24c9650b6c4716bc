- type: Exchange
  request: |
    !KubernetesGetResource
    api_version: v1
    kind: ServiceAccount
    name: workflow
    namespace: shop
    disable_cache: false
    field_masks: null
  response:
    type: Success
    payload: '{"apiVersion":"v1","kind":"ServiceAccount","metadata":{"creationTimestamp":"2026-12-29T11:47:13Z","managedFields":[{"apiVersion":"v1","fieldsType":"FieldsV1","fieldsV1":{"f:automountServiceAccountToken":{}},"manager":"kubectl","operation":"Apply","time":"2026-12-29T11:47:13Z"}],"name":"workflow","namespace":"shop","resourceVersion":"266","uid":"07b3a0e8-3f2b-48f1-b6dd-128a79913841"},"automountServiceAccountToken":false}'
- type: Exchange
  request: |
    !KubernetesGetResource
    api_version: v1
    kind: ServiceAccount
    name: workflow
    namespace: shop
    disable_cache: true
    field_masks: null
  response:
    type: Success
    payload: '{"apiVersion":"v1","kind":"ServiceAccount","metadata":{"creationTimestamp":"2026-12-29T11:47:13Z","managedFields":[{"apiVersion":"v1","fieldsType":"FieldsV1","fieldsV1":{"f:automountServiceAccountToken":{}},"manager":"kubectl","operation":"Apply","time":"2026-12-29T11:47:13Z"}],"name":"workflow","namespace":"shop","resourceVersion":"266","uid":"07b3a0e8-3f2b-48f1-b6dd-128a79913841"},"automountServiceAccountToken":false}'
