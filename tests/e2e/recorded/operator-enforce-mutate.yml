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
    kind: ServiceAccount
    name: default
    namespace: shop
    disable_cache: false
    field_masks: null
  response:
    type: Success
    payload: '{"apiVersion":"v1","kind":"ServiceAccount","metadata":{"creationTimestamp":"2026-12-29T10:12:27Z","name":"default","namespace":"shop","resourceVersion":"264","uid":"159f9c26-50fb-4132-abc2-2150376bfe2a"}}'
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
    payload: '{"apiVersion":"v1","kind":"ServiceAccount","metadata":{"creationTimestamp":"2026-12-29T10:12:27Z","name":"default","namespace":"shop","resourceVersion":"264","uid":"159f9c26-50fb-4132-abc2-2150376bfe2a"}}'
