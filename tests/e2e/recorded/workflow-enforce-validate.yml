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
    payload: '{"apiVersion":"v1","kind":"ServiceAccount","metadata":{"creationTimestamp":"2026-12-29T11:17:01Z","managedFields":[{"apiVersion":"v1","fieldsType":"FieldsV1","fieldsV1":{"f:automountServiceAccountToken":{}},"manager":"kubectl","operation":"Apply","time":"2026-12-29T11:17:01Z"}],"name":"workflow","namespace":"shop","resourceVersion":"265","uid":"d954a4a0-c270-4f30-b0e5-88b72995ef52"},"automountServiceAccountToken":false}'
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
    payload: '{"apiVersion":"v1","kind":"ServiceAccount","metadata":{"creationTimestamp":"2026-12-29T11:17:01Z","managedFields":[{"apiVersion":"v1","fieldsType":"FieldsV1","fieldsV1":{"f:automountServiceAccountToken":{}},"manager":"kubectl","operation":"Apply","time":"2026-12-29T11:17:01Z"}],"name":"workflow","namespace":"shop","resourceVersion":"265","uid":"d954a4a0-c270-4f30-b0e5-88b72995ef52"},"automountServiceAccountToken":false}'
