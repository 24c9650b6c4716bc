# The pull Secret's name is one letter off one that the input has, which is an error.
# expect: {checks: [pull-secret-missing], exit: 1}
apiVersion: v1
kind: Secret
metadata: {name: house-registry}
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: '{"auths": {"registry.example.com": {"username": "puller", "password": "example"}}}'
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: till}
spec:
  selector:
    matchLabels: {app: till}
  template:
    metadata:
      labels: {app: till}
    spec:
      imagePullSecrets:
      - name: house-regstry
      containers:
      - name: app
        image: registry.example.com/till:1
