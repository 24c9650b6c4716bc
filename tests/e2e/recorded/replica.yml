- type: Exchange
  request: |
    !KubernetesGetResource
    api_version: v1
    kind: Secret
    name: chart-default
    namespace: shop
    disable_cache: false
    field_masks: null
  response:
    type: Error
    message: Cannot find v1/Secret named 'chart-default' inside of namespace 'Some("shop")'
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
