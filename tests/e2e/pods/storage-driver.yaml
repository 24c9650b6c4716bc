apiVersion: v1
kind: Pod
metadata: {name: storage-driver}
spec:
  imagePullSecrets: [{name: vendor-pull}, {name: vendor-pull-legacy}]
  containers: [{name: driver, image: "registry.example.com/team/app:1"}]
