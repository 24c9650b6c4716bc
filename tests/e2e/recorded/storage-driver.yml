- type: Exchange
  request: |
    !KubernetesGetResource
    api_version: v1
    kind: Secret
    name: vendor-pull
    namespace: shop
    disable_cache: false
    field_masks: null
  response:
    type: Error
    message: Cannot find v1/Secret named 'vendor-pull' inside of namespace 'Some("shop")'
- type: Exchange
  request: |
    !KubernetesGetResource
    api_version: v1
    kind: Secret
    name: vendor-pull-legacy
    namespace: shop
    disable_cache: false
    field_masks: null
  response:
    type: Error
    message: Cannot find v1/Secret named 'vendor-pull-legacy' inside of namespace 'Some("shop")'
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
    kind: ServiceAccount
    name: default
    namespace: shop
    disable_cache: true
    field_masks: null
  response:
    type: Success
    payload: '{"apiVersion":"v1","kind":"ServiceAccount","metadata":{"creationTimestamp":"2026-12-25T20:27:02Z","name":"default","namespace":"shop","resourceVersion":"229","uid":"ed09d82f-e41a-4d49-8d3c-33a9a816240a"}}'
