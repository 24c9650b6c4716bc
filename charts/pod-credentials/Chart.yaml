apiVersion: v2
name: pod-credentials
description: Installs the Kubewarden policy that rejects or repairs pods whose credentials will not work
version: 0.4.0
appVersion: 0.4.0
kubeVersion: ">=1.30.0-0"
keywords: [kubewarden, imagePullSecrets, ImagePullBackOff, service account, token]
annotations:
  artifacthub.io/license: Apache-2.0
