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
    payload: '{"apiVersion":"v1","kind":"ServiceAccount","metadata":{"creationTimestamp":"2026-12-25T20:27:02Z","managedFields":[{"apiVersion":"v1","fieldsType":"FieldsV1","fieldsV1":{"f:automountServiceAccountToken":{}},"manager":"kubectl","operation":"Apply","time":"2026-12-25T20:27:02Z"}],"name":"workflow","namespace":"shop","resourceVersion":"231","uid":"e672400a-ce39-45b8-862d-0843e3f0476f"},"automountServiceAccountToken":false}'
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
    payload: '{"apiVersion":"v1","kind":"ServiceAccount","metadata":{"creationTimestamp":"2026-12-25T20:27:02Z","managedFields":[{"apiVersion":"v1","fieldsType":"FieldsV1","fieldsV1":{"f:automountServiceAccountToken":{}},"manager":"kubectl","operation":"Apply","time":"2026-12-25T20:27:02Z"}],"name":"workflow","namespace":"shop","resourceVersion":"231","uid":"e672400a-ce39-45b8-862d-0843e3f0476f"},"automountServiceAccountToken":false}'
