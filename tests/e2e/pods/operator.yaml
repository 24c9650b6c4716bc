apiVersion: v1
kind: Pod
metadata: {name: operator}
spec:
  imagePullSecrets: [{name: operator-pull}, {name: regcred}]
  containers: [{name: operator, image: "registry.example.com/app:1"}]
