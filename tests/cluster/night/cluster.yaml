apiVersion: v1
kind: Namespace
metadata: {name: viewers}
---
apiVersion: v1
kind: Secret
metadata: {name: regcred, namespace: viewers}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"registry.example.com": {"username": "puller", "password": "s3cret"}}}'}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: all-sa, namespace: viewers}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects:
- {kind: Group, name: 'system:serviceaccounts:viewers', apiGroup: rbac.authorization.k8s.io}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: static, namespace: viewers}
spec:
  selector:
    matchLabels: {app: static}
  template:
    metadata:
      labels: {app: static}
    spec:
      nodeName: node1
      hostNetwork: true
      terminationGracePeriodSeconds: 0
      containers:
      - {name: app, image: 'registry.example.com/team/app:1', imagePullPolicy: Always}
      imagePullSecrets:
      - {name: regcred}
---
apiVersion: v1
kind: Namespace
metadata: {name: legacy}
---
apiVersion: v1
kind: Secret
metadata: {name: old-regcred, namespace: legacy}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"registry.example.com": {"username": "puller", "password": "s3cret"}}}'}
---
apiVersion: v1
kind: Secret
metadata: {name: newcred, namespace: legacy}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"registry.example.com": {"username": "puller", "password": "s3cret"}}}'}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: cached, namespace: legacy}
spec:
  selector:
    matchLabels: {app: cached}
  template:
    metadata:
      labels: {app: cached}
    spec:
      nodeName: node1
      hostNetwork: true
      terminationGracePeriodSeconds: 0
      containers:
      - {name: app, image: 'registry.example.com/team-b/app:1', imagePullPolicy: IfNotPresent}
      imagePullSecrets:
      - {name: old-regcred}
---
apiVersion: v1
kind: Namespace
metadata: {name: batch}
---
apiVersion: v1
kind: Secret
metadata: {name: regcred, namespace: batch}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"registry.example.com": {"username": "puller", "password": "old"}}}'}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: nightly, namespace: batch}
spec:
  schedule: 0 0 29 2 *
  jobTemplate:
    spec:
      template:
        metadata:
          labels: {app: nightly}
        spec:
          nodeName: node1
          hostNetwork: true
          terminationGracePeriodSeconds: 0
          containers:
          - name: app
            image: registry.example.com/team/app:1
            imagePullPolicy: Always
            command: [/bin/sleep, '1']
          imagePullSecrets:
          - {name: regcred}
          restartPolicy: Never
      activeDeadlineSeconds: 15
---
apiVersion: v1
kind: Namespace
metadata: {name: fixed}
---
apiVersion: v1
kind: Secret
metadata: {name: regcred, namespace: fixed}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"registry.example.com": {"username": "puller", "password": "s3cret"}}}'}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: late, namespace: fixed}
---
apiVersion: v1
kind: Secret
metadata: {name: db, namespace: fixed}
stringData: {PASSWORD: p}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: late, namespace: fixed}
spec:
  selector:
    matchLabels: {app: late}
  template:
    metadata:
      labels: {app: late}
    spec:
      nodeName: node1
      hostNetwork: true
      terminationGracePeriodSeconds: 0
      containers:
      - {name: app, image: 'registry.example.com/team/app:1', imagePullPolicy: Always}
      serviceAccountName: late
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: pg, namespace: fixed}
spec:
  selector:
    matchLabels: {app: pg}
  template:
    metadata:
      labels: {app: pg}
    spec:
      nodeName: node1
      hostNetwork: true
      terminationGracePeriodSeconds: 0
      containers:
      - name: app
        image: registry.example.com/team/app:1
        imagePullPolicy: Always
        env:
        - name: P
          valueFrom:
            secretKeyRef: {name: db, key: nope}
      imagePullSecrets:
      - {name: regcred}
  serviceName: pg
---
apiVersion: v1
kind: Namespace
metadata: {name: rotated}
---
apiVersion: v1
kind: Secret
metadata: {name: regcred, namespace: rotated}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"registry.example.com": {"username": "puller", "password": "s3cret"}}}'}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: app, namespace: rotated}
---
apiVersion: v1
kind: Secret
metadata: {name: db, namespace: rotated}
stringData: {password: one}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: app, namespace: rotated}
spec:
  selector:
    matchLabels: {app: app}
  template:
    metadata:
      labels: {app: app}
    spec:
      nodeName: node1
      hostNetwork: true
      terminationGracePeriodSeconds: 0
      containers:
      - name: app
        image: registry.example.com/team/app:1
        imagePullPolicy: Always
        env:
        - name: P
          valueFrom:
            secretKeyRef: {name: db, key: password}
      imagePullSecrets:
      - {name: regcred}
      serviceAccountName: app
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: site, namespace: viewers}
spec:
  tls:
  - {secretName: site-tls}
  defaultBackend:
    service:
      name: static
      port: {number: 80}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: freeload, namespace: legacy}
spec:
  selector:
    matchLabels: {app: freeload}
  template:
    metadata:
      labels: {app: freeload}
    spec:
      nodeName: node1
      hostNetwork: true
      terminationGracePeriodSeconds: 0
      containers:
      - {name: app, image: 'registry.example.com/team/app:1', imagePullPolicy: IfNotPresent}
