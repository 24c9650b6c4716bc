apiVersion: v1
kind: Pod
metadata: {name: build, labels: {workflows.argoproj.io/workflow: build}}
spec:
  serviceAccountName: workflow
  containers:
    - {name: wait, image: "public.example.com/app:1"}
    - {name: main, image: "public.example.com/app:1"}
