kind: List
apiVersion: v1
items:
  - &account {apiVersion: v1, kind: ServiceAccount, metadata: {name: !!str 1}}
  - <<: *account
    data: !!binary eA==
