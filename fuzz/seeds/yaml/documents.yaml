# A comment
apiVersion: v1
kind: Secret
metadata: {name: db, labels: {on: yes}}
stringData:
  folded: >-
    one
    two
  block: |
    "three"
---
apiVersion: v1
kind: Pod
metadata:
  name: 'web'
spec:
  containers:
    - {name: app, image: "nginx:1", args: [0644, 1e3, ~, "\u00e9"]}
...
