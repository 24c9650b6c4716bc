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
    type: Error
    message: 'ApiError: secrets "regcred" is forbidden: User "system:serviceaccount:shop:default" cannot get resource "secrets" in API group "" in the namespace "shop": Forbidden (Status { status: Some(Failure), code: 403, message: "secrets \"regcred\" is forbidden: User \"system:serviceaccount:shop:default\" cannot get resource \"secrets\" in API group \"\" in the namespace \"shop\"", metadata: Some(ListMeta { continue_: None, remaining_item_count: None, resource_version: None, self_link: None }), reason: "Forbidden", details: Some(StatusDetails { name: "regcred", group: "", kind: "secrets", uid: "", causes: [], retry_after_seconds: 0 }) })'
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
    type: Error
    message: 'ApiError: serviceaccounts "default" is forbidden: User "system:serviceaccount:shop:default" cannot get resource "serviceaccounts" in API group "" in the namespace "shop": Forbidden (Status { status: Some(Failure), code: 403, message: "serviceaccounts \"default\" is forbidden: User \"system:serviceaccount:shop:default\" cannot get resource \"serviceaccounts\" in API group \"\" in the namespace \"shop\"", metadata: Some(ListMeta { continue_: None, remaining_item_count: None, resource_version: None, self_link: None }), reason: "Forbidden", details: Some(StatusDetails { name: "default", group: "", kind: "serviceaccounts", uid: "", causes: [], retry_after_seconds: 0 }) })'
