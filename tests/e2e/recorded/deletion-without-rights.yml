- type: Exchange
  request: |
    !KubernetesCanI
    request:
      groups:
      - system:authenticated
      resource_attributes:
        group: batch
        name: null
        namespace: guarded
        resource: cronjobs
        subresource: null
        verb: list
        version: null
      user: nobody
    disable_cache: false
  response:
    type: Success
    payload: '{"allowed":false}'
- type: Exchange
  request: |
    !KubernetesCanI
    request:
      groups:
      - system:authenticated
      resource_attributes:
        group: ''
        name: null
        namespace: guarded
        resource: pods
        subresource: null
        verb: list
        version: null
      user: nobody
    disable_cache: false
  response:
    type: Success
    payload: '{"allowed":false}'
