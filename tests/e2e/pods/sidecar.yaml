apiVersion: v1
kind: Pod
metadata: {name: cache-0}
spec:
  volumes: [{name: config, secret: {secretName: sidecar-cache-0}}]
  containers:
    - {name: cache, image: "public.example.com/app:1"}
    - {name: sidecar, image: "public.example.com/app:1", volumeMounts: [{name: config, mountPath: /etc/sidecar}]}
