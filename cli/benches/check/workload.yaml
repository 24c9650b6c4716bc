---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: app-NUMBER
---
apiVersion: v1
kind: Secret
metadata:
  name: pull-NUMBER
type: kubernetes.io/dockerconfigjson
data:
  .dockerconfigjson: eyJhdXRocyI6eyJyZWdpc3RyeS5leGFtcGxlLmNvbSI6eyJhdXRoIjoiY0hWc2JHVnlPbk16WTNKbGRBPT0ifX19
---
apiVersion: v1
kind: Secret
metadata:
  name: db-NUMBER
stringData:
  user: app
  password: s3cret
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app-NUMBER
  labels:
    app.kubernetes.io/name: app-NUMBER
    app.kubernetes.io/managed-by: Helm
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: app-NUMBER
  template:
    metadata:
      labels:
        app.kubernetes.io/name: app-NUMBER
    spec:
      serviceAccountName: app-NUMBER
      imagePullSecrets:
        - name: PULL_SECRET
      containers:
        - name: app
          image: "registry.example.com/team/app-NUMBER:1.4.2"
          ports:
            - containerPort: 8080
          env:
            - name: LOG_LEVEL
              value: info
            - name: DB_PASSWORD
              valueFrom:
                secretKeyRef:
                  name: db-NUMBER
                  key: password
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
