# assume names one of two keys that the Secret lacks. The other is still an error.
# expect: {checks: [secret-key-missing], exit: 1, args: [--assume, 'web-db:password'], says: [hostname]}
apiVersion: v1
kind: Secret
metadata: {name: web-db}
stringData: {user: example}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: app
        image: public.example.com/app:1
        env:
        - name: PASSWORD
          valueFrom:
            secretKeyRef:
              name: web-db
              key: password
        - name: HOSTNAME
          valueFrom:
            secretKeyRef:
              name: web-db
              key: hostname
