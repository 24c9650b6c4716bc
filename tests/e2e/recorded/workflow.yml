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
    payload: '{"apiVersion":"v1","kind":"ServiceAccount","metadata":{"creationTimestamp":"2026-12-29T10:12:27Z","managedFields":[{"apiVersion":"v1","fieldsType":"FieldsV1","fieldsV1":{"f:automountServiceAccountToken":{}},"manager":"kubectl","operation":"Apply","time":"2026-12-29T10:12:27Z"}],"name":"workflow","namespace":"shop","resourceVersion":"265","uid":"79b7dd86-5f5b-46b6-84bf-8e0cc9bdbacc"},"automountServiceAccountToken":false}'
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
    payload: '{"apiVersion":"v1","kind":"ServiceAccount","metadata":{"creationTimestamp":"2026-12-29T10:12:27Z","managedFields":[{"apiVersion":"v1","fieldsType":"FieldsV1","fieldsV1":{"f:automountServiceAccountToken":{}},"manager":"kubectl","operation":"Apply","time":"2026-12-29T10:12:27Z"}],"name":"workflow","namespace":"shop","resourceVersion":"265","uid":"79b7dd86-5f5b-46b6-84bf-8e0cc9bdbacc"},"automountServiceAccountToken":false}'
