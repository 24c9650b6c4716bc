# The executor has an account of its own.
# expect: {checks: []}
apiVersion: v1
kind: ServiceAccount
metadata: {name: backup-runner}
automountServiceAccountToken: false
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: executor}
---
apiVersion: v1
kind: Secret
type: kubernetes.io/service-account-token
metadata:
  name: executor.service-account-token
  annotations: {kubernetes.io/service-account.name: executor}
---
apiVersion: argoproj.io/v1alpha1
kind: CronWorkflow
metadata: {name: backup}
spec:
  schedules: ["0 3 * * *"]
  workflowSpec:
    serviceAccountName: backup-runner
    automountServiceAccountToken: false
    executor: {serviceAccountName: executor}
    entrypoint: run
    templates:
    - name: run
      container: {image: "busybox:1.36"}
