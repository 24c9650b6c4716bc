apiVersion: v2
name: podcreds
description: Runs `podcreds watch`, which tells Prometheus of workloads whose credentials will not work
version: 0.4.0
appVersion: 0.4.0
kubeVersion: ">=1.30.0-0"
keywords: [prometheus, imagePullSecrets, ImagePullBackOff, secrets, alerts]
annotations:
  artifacthub.io/license: Apache-2.0
