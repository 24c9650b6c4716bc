apiVersion: v1
kind: Secret
metadata: {name: regcred, namespace: shop}
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: '{"auths": {"registry.example.com": {"username": "puller", "password": "s3cret"}}}'
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: web, namespace: shop}
imagePullSecrets: [{name: regcred}]
---
# Accepted: it inherits its account's credentials.
apiVersion: v1
kind: Pod
metadata: {name: web, namespace: shop}
spec:
  serviceAccountName: web
  containers: [{name: web, image: "registry.example.com/web:1.4"}]
---
# Repaired: the chart's default Secret was never created, and the image is public.
apiVersion: v1
kind: Pod
metadata: {name: cart, namespace: shop}
spec:
  imagePullSecrets: [{name: chart-default}]
  containers: [{name: cart, image: "registry.k8s.io/cart:2.0"}]
---
# Rejected: the pull Secret's name has a typo.
apiVersion: v1
kind: Pod
metadata: {name: search, namespace: shop}
spec:
  imagePullSecrets: [{name: regcerd}]
  containers: [{name: search, image: "registry.example.com/search:8"}]
