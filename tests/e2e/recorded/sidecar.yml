- type: Exchange
  request: |
    !KubernetesGetResource
    api_version: v1
    kind: Secret
    name: sidecar-cache-0
    namespace: shop
    disable_cache: false
    field_masks: null
  response:
    type: Error
    message: Cannot find v1/Secret named 'sidecar-cache-0' inside of namespace 'Some("shop")'
