# Two letters are swapped in the name of a pull Secret that another release uses too.
# expect: {checks: [secret-missing], exit: 1, says: [mirror-regcerd]}
apiVersion: v1
kind: Secret
metadata:
  name: mirror-regcred
  namespace: shop
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: '{"auths":{"registry.example.com":{"username":"u","password":"p"}}}'
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: cart
  namespace: shop
spec:
  interval: 1h
  chart:
    spec:
      chart: cart
      sourceRef:
        kind: HelmRepository
        name: upstream
  values:
    imagePullSecrets:
    - name: mirror-regcred
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: stock
  namespace: shop
spec:
  interval: 1h
  chart:
    spec:
      chart: stock
      sourceRef:
        kind: HelmRepository
        name: upstream
  values:
    imagePullSecrets:
    - name: mirror-regcerd
