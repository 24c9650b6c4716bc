# For `promtool test rules`. Time starts at 0, so a timestamp is also the seconds into the test.
rule_files: [../../charts/podcreds/alerts.yaml]

tests:
  - name: a fault fires after two rounds, under the alert of its state, and ends with it
    interval: 1m
    input_series:
      - series: &doomed podcreds_credential_fault{job="podcreds", pod="a", namespace="shop", kind="Deployment", name="web", state="doomed", check="secret-missing", subject="db"}
        values: 1x20 stale
      - series: &broken podcreds_credential_fault{job="podcreds", pod="a", namespace="pay", kind="CronJob", name="bill", state="broken", check="pull-denied", subject="regcred"}
        values: 1x20 stale
      - series: &has_results podcreds_workloads{job="podcreds", pod="a", namespace="out-of-memory", state="broken"}
        values: 1x30
    alert_rule_test:
      - {eval_time: 9m, alertname: PodcredsWorkloadDoomed}
      - {eval_time: 9m, alertname: PodcredsWorkloadBroken}
      - eval_time: 10m
        alertname: PodcredsWorkloadDoomed
        exp_alerts: &web_is_doomed
          - exp_labels: &web {severity: warning, job: podcreds, namespace: shop, kind: Deployment, name: web, check: secret-missing, subject: db}
            exp_annotations: &why_web
              summary: Deployment shop/web would not start again.
              description: "A new pod of it would fail: secret-missing. Run: podcreds why Deployment/web -n shop"
              runbook_url: &doomed_runbook https://example.com/pod-credentials-policy/blob/main/docs/tasks/alerts.md#podcredsworkloaddoomed
      - eval_time: 10m
        alertname: PodcredsWorkloadBroken
        exp_alerts: &bill_is_broken
          - exp_labels: &bill {severity: critical, job: podcreds, namespace: pay, kind: CronJob, name: bill, check: pull-denied, subject: regcred}
            exp_annotations: &why_bill
              summary: CronJob pay/bill is broken by its credentials.
              description: "A pod of it cannot start: pull-denied. Run: podcreds why CronJob/bill -n pay --pull"
              runbook_url: &broken_runbook https://example.com/pod-credentials-policy/blob/main/docs/tasks/alerts.md#podcredsworkloadbroken
      - {eval_time: 21m, alertname: PodcredsWorkloadDoomed}
      - {eval_time: 21m, alertname: PodcredsWorkloadBroken}

  - name: a workload that moves between the states fires as soon as one that stays doomed
    interval: 1m
    input_series:
      - {series: *doomed, values: 1x3 stale _x3 1x3 stale _x3 1x3}
      - series: podcreds_credential_fault{job="podcreds", pod="a", namespace="shop", kind="Deployment", name="web", state="broken", check="secret-missing", subject="db"}
        values: _x4 1x3 stale _x3 1x3 stale
      - {series: *has_results, values: 1x30}
    alert_rule_test:
      - {eval_time: 10m, alertname: PodcredsWorkloadDoomed, exp_alerts: *web_is_doomed}
      - {eval_time: 14m, alertname: PodcredsWorkloadDoomed, exp_alerts: *web_is_doomed}
      - {eval_time: 14m, alertname: PodcredsWorkloadBroken}

  - name: alerts outlast a restart of the watcher, and one whose fault was fixed meanwhile then ends
    interval: 1m
    input_series:
      - {series: *doomed, values: 1x14 stale}
      - {series: *broken, values: 1x14 stale}
      - {series: *has_results, values: 1x14 stale}
      - {series: 'podcreds_last_success_timestamp_seconds{job="podcreds", pod="b"}', values: _x17 0x3 1260x10}
      - {series: 'podcreds_workloads{job="podcreds", pod="b", namespace="shop", state="doomed"}', values: _x21 1x10}
      - series: podcreds_credential_fault{job="podcreds", pod="b", namespace="shop", kind="Deployment", name="web", state="doomed", check="secret-missing", subject="db"}
        values: _x21 1x10
    alert_rule_test:
      - {eval_time: 20m, alertname: PodcredsWorkloadDoomed, exp_alerts: *web_is_doomed}
      - {eval_time: 20m, alertname: PodcredsWorkloadBroken, exp_alerts: *bill_is_broken}
      - {eval_time: 22m, alertname: PodcredsWorkloadDoomed, exp_alerts: *web_is_doomed}
      - {eval_time: 22m, alertname: PodcredsWorkloadBroken}

  - name: a watcher that stays away holds no alert for ever, and revives none that had ended
    interval: 1m
    input_series:
      - {series: *doomed, values: 1x14 stale}
      - {series: *broken, values: 1x12 stale}
      - {series: *has_results, values: 1x14 stale}
    alert_rule_test:
      - {eval_time: 26m, alertname: PodcredsWorkloadBroken}
      - {eval_time: 26m, alertname: PodcredsWorkloadDoomed, exp_alerts: *web_is_doomed}
      - {eval_time: 31m, alertname: PodcredsWorkloadDoomed}

  - name: where honor_labels is ignored, as on OpenShift, the alerts name the workload's namespace
    interval: 1m
    input_series:
      - series: podcreds_credential_fault{job="podcreds", namespace="podcreds", exported_namespace="shop", kind="Deployment", name="web", state="doomed", check="secret-missing", subject="db"}
        values: 1x20
      - series: podcreds_credential_fault{job="podcreds", namespace="podcreds", exported_namespace="pay", kind="CronJob", name="bill", state="broken", check="pull-denied", subject="regcred"}
        values: 1x20
      - series: podcreds_login_expiry_timestamp_seconds{job="podcreds", namespace="podcreds", exported_namespace="shop", secret="regcred", registry="registry.example.com"}
        values: 1x20
    alert_rule_test:
      - eval_time: 12m
        alertname: PodcredsWorkloadDoomed
        exp_alerts: [{exp_labels: {<<: *web, exported_namespace: shop}, exp_annotations: *why_web}]
      - eval_time: 12m
        alertname: PodcredsWorkloadBroken
        exp_alerts: [{exp_labels: {<<: *bill, exported_namespace: pay}, exp_annotations: *why_bill}]
      - eval_time: 12m
        alertname: PodcredsLoginExpiring
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop, exported_namespace: shop, secret: regcred, registry: registry.example.com}
            exp_annotations: &expired
              summary: The credentials for registry.example.com in Secret shop/regcred have expired.
              <<: &renew
                description: "Renew them, or fix the job that should. Run: podcreds uses secret/regcred -n shop"
                runbook_url: https://example.com/pod-credentials-policy/blob/main/docs/tasks/alerts.md#podcredsloginexpiring

  - name: an owner's made-up name cannot add to the command
    interval: 1m
    input_series:
      - series: podcreds_credential_fault{job="podcreds", namespace="shop", kind="$(id)", name="a; ls", state="doomed", check="pod-stuck"}
        values: 1x20
      - series: podcreds_credential_fault{job="podcreds", namespace="shop", kind="Rollout", name="b|ls", state="broken", check="pod-stuck"}
        values: 1x20
    alert_rule_test:
      - eval_time: 10m
        alertname: PodcredsWorkloadDoomed
        exp_alerts:
          - exp_labels: {severity: warning, job: podcreds, namespace: shop, kind: $(id), name: a; ls, check: pod-stuck}
            exp_annotations:
              summary: $(id) shop/a; ls would not start again.
              description: "A new pod of it would fail: pod-stuck. Run: podcreds why __id_/a__ls -n shop"
              runbook_url: *doomed_runbook
      - eval_time: 10m
        alertname: PodcredsWorkloadBroken
        exp_alerts:
          - exp_labels: {severity: critical, job: podcreds, namespace: shop, kind: Rollout, name: b|ls, check: pod-stuck}
            exp_annotations:
              summary: Rollout shop/b|ls is broken by its credentials.
              description: "A pod of it cannot start: pod-stuck. Run: podcreds why Rollout/b_ls -n shop"
              runbook_url: *broken_runbook

  - name: the alert for expired credentials outlasts a restart too
    interval: 1m
    input_series:
      - series: podcreds_login_expiry_timestamp_seconds{job="podcreds", namespace="shop", secret="regcred", registry="registry.example.com"}
        values: 1x14 stale
      - {series: 'podcreds_last_success_timestamp_seconds{job="podcreds"}', values: 1x14 0x5 1260x5}
    alert_rule_test:
      - eval_time: 20m
        alertname: PodcredsLoginExpiring
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop, secret: regcred, registry: registry.example.com}
            exp_annotations: *expired
      - {eval_time: 22m, alertname: PodcredsLoginExpiring}

  - name: credentials fire in their last day, though they were replaced once, and after their end
    interval: 5m
    input_series:
      # It expires at 2 hours, and from 5 minutes on at 30 hours.
      - series: podcreds_login_expiry_timestamp_seconds{job="podcreds", namespace="shop", secret="regcred", registry="registry.example.com"}
        values: 7200 108000x400
    alert_rule_test:
      - {eval_time: 6h, alertname: PodcredsLoginExpiring}
      - eval_time: 7h
        alertname: PodcredsLoginExpiring
        exp_alerts:
          - exp_labels: &regcred {severity: warning, namespace: shop, secret: regcred, registry: registry.example.com}
            exp_annotations:
              <<: *renew
              summary: The credentials for registry.example.com in Secret shop/regcred expire in 23h 0m 0s.
      - eval_time: 31h
        alertname: PodcredsLoginExpiring
        exp_alerts:
          - exp_labels: *regcred
            exp_annotations: *expired

  - name: credentials for ECR fire only in their last half hour
    interval: 5m
    input_series:
      - series: podcreds_login_expiry_timestamp_seconds{job="podcreds", namespace="shop", secret="regcred", registry="1.dkr.ecr.eu-west-1.amazonaws.com"}
        values: 43200x150
      # These are renewed after 11 hours.
      - series: podcreds_login_expiry_timestamp_seconds{job="podcreds", namespace="shop", secret="renewed", registry="1.dkr-ecr.eu-west-1.on.aws"}
        values: 43200x132 82800x20
      - series: podcreds_login_expiry_timestamp_seconds{job="podcreds", namespace="shop", secret="renewed", registry="public.ecr.aws"}
        values: 43200x132 82800x20
    alert_rule_test:
      - {eval_time: 1h, alertname: PodcredsLoginExpiring}
      - {eval_time: 11h, alertname: PodcredsLoginExpiring}
      - eval_time: 11h45m
        alertname: PodcredsLoginExpiring
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop, secret: regcred, registry: 1.dkr.ecr.eu-west-1.amazonaws.com}
            exp_annotations:
              <<: *renew
              summary: The credentials for 1.dkr.ecr.eu-west-1.amazonaws.com in Secret shop/regcred expire in 15m 0s.

  - name: credentials that were renewed twice are silent until their job stops
    interval: 5m
    input_series:
      # It lives 3 hours, and is renewed after the first hour and the second.
      - series: podcreds_login_expiry_timestamp_seconds{job="podcreds", namespace="shop", secret="regcred", registry="registry.example.com"}
        values: 10800x11 14400x11 18000x40
    alert_rule_test:
      - {eval_time: 2h, alertname: PodcredsLoginExpiring}
      - {eval_time: 4h30m, alertname: PodcredsLoginExpiring}
      - eval_time: 4h45m
        alertname: PodcredsLoginExpiring
        exp_alerts:
          - exp_labels: *regcred
            exp_annotations:
              <<: *renew
              summary: The credentials for registry.example.com in Secret shop/regcred expire in 15m 0s.

  - name: one round with errors is silent, and many are not
    interval: 5m
    input_series:
      - {series: 'podcreds_errors{job="podcreds"}', values: 0 1 0 0 2 2 2 2 0}
      - {series: 'podcreds_last_success_timestamp_seconds{job="podcreds"}', values: 0+300x8}
    alert_rule_test:
      - {eval_time: 9m, alertname: PodcredsWatchFailing}
      - {eval_time: 34m, alertname: PodcredsWatchFailing}
      - eval_time: 35m
        alertname: PodcredsWatchFailing
        exp_alerts: &failing
          - exp_labels: {severity: warning, job: podcreds}
            exp_annotations:
              summary: podcreds watch cannot check everything.
              description: "Its other alerts may be out of date. Run: kubectl logs deployment/podcreds -n podcreds"
              runbook_url: https://example.com/pod-credentials-policy/blob/main/docs/tasks/alerts.md#podcredswatchfailing
      - {eval_time: 40m, alertname: PodcredsWatchFailing}

  - name: a round that hangs fires
    interval: 1m
    input_series:
      - {series: 'podcreds_errors{job="podcreds"}', values: 0x40}
      - {series: 'podcreds_last_success_timestamp_seconds{job="podcreds"}', values: 60x40}
    alert_rule_test:
      - {eval_time: 31m, alertname: PodcredsWatchFailing}
      - {eval_time: 32m, alertname: PodcredsWatchFailing, exp_alerts: *failing}

  - name: a watcher that is gone fires, though another job's is there
    interval: 1m
    input_series:
      - {series: 'podcreds_rounds_total{job="podcreds"}', values: 1x19 stale}
      - {series: 'podcreds_rounds_total{job="another"}', values: 1x40}
    alert_rule_test:
      - {eval_time: 34m, alertname: PodcredsWatchAbsent}
      - eval_time: 35m
        alertname: PodcredsWatchAbsent
        exp_alerts:
          - exp_labels: {severity: warning, job: podcreds}
            exp_annotations:
              summary: Prometheus gets no metrics from podcreds watch.
              description: "None of its other alerts can fire. Run: kubectl describe deployment/podcreds -n podcreds"
              runbook_url: https://example.com/pod-credentials-policy/blob/main/docs/tasks/alerts.md#podcredswatchabsent
