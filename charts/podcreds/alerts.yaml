# A rule file for Prometheus, which must scrape `podcreds watch` as the job "podcreds". The chart
# makes its PrometheusRule of this file.
# A pod's owner can have any kind and name, so only their plain characters reach a command.
# Each rule drops the labels of the watcher's pod, so that silences outlast that pod.
# Where Prometheus ignores honor_labels, the workload's namespace is in exported_namespace. That label
# is kept, since the Prometheus Operator may force `namespace` to be the rule's own.
groups:
  - name: podcreds
    rules:
      # A watcher that has just restarted has no results, so the alerts that are active go on for
      # up to 15 minutes.
      - alert: PodcredsWorkloadBroken
        expr: |
          max by (job, namespace, exported_namespace, kind, name, check, subject) (
            label_replace(
              podcreds_credential_fault{job="podcreds", state="broken"}
              or (
                ALERTS{alertname="PodcredsWorkloadBroken", job="podcreds"}
                and on () last_over_time(podcreds_workloads{job="podcreds"}[15m])
                unless on () (podcreds_workloads{job="podcreds"} or podcreds_last_success_timestamp_seconds{job="podcreds"} > 0)
              ),
              "namespace", "$1", "exported_namespace", "(.+)"
            )
          )
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} is broken by its credentials."
          description: >-
            A pod of it cannot start: {{ $labels.check }}.
            Run: podcreds why {{ print $labels.kind "/" $labels.name | reReplaceAll "[^\\w./:-]" "_" }}
            -n {{ $labels.namespace }}{{ if match "^(pull-denied|image-not-found)$" $labels.check }} --pull{{ end }}
          runbook_url: https://example.com/pod-credentials-policy/blob/main/docs/tasks/alerts.md#podcredsworkloadbroken

      # Either state counts, so that a workload which moves between them cannot escape both alerts.
      # It comes second, in order to see whether the other has just fired.
      - alert: PodcredsWorkloadDoomed
        expr: |
          max by (job, namespace, exported_namespace, kind, name, check, subject) (
            label_replace(
              podcreds_credential_fault{job="podcreds"}
              or (
                ALERTS{alertname="PodcredsWorkloadDoomed", job="podcreds"}
                and on () last_over_time(podcreds_workloads{job="podcreds"}[15m])
                unless on () (podcreds_workloads{job="podcreds"} or podcreds_last_success_timestamp_seconds{job="podcreds"} > 0)
              ),
              "namespace", "$1", "exported_namespace", "(.+)"
            )
          )
          unless on (namespace, kind, name) label_replace(
            ALERTS{alertname="PodcredsWorkloadBroken", alertstate="firing", job="podcreds"},
            "namespace", "$1", "exported_namespace", "(.+)"
          )
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} would not start again."
          description: >-
            A new pod of it would fail: {{ $labels.check }}.
            Run: podcreds why {{ print $labels.kind "/" $labels.name | reReplaceAll "[^\\w./:-]" "_" }}
            -n {{ $labels.namespace }}{{ if match "^(pull-denied|image-not-found)$" $labels.check }} --pull{{ end }}
          runbook_url: https://example.com/pod-credentials-policy/blob/main/docs/tasks/alerts.md#podcredsworkloaddoomed

      # Credentials that a job renews may never have a day left, so they get half an hour. Those are
      # ECR's, whose tokens live 12 hours, and any that were renewed twice in two days.
      - alert: PodcredsLoginExpiring
        expr: |
          label_replace(
            min by (namespace, exported_namespace, secret, registry) (
              podcreds_login_expiry_timestamp_seconds{job="podcreds"}
            ) - time() < 30 * 60
            or (
              min by (namespace, exported_namespace, secret, registry) (
                podcreds_login_expiry_timestamp_seconds{job="podcreds", registry!~".*(dkr[.-]ecr|public[.]ecr[.]aws).*"}
              ) - time() < 24 * 60 * 60
              unless
              sum by (namespace, exported_namespace, secret, registry) (
                changes(podcreds_login_expiry_timestamp_seconds{job="podcreds"}[2d])
              ) >= 2
            )
            or (
              min by (namespace, exported_namespace, secret, registry) (
                last_over_time(podcreds_login_expiry_timestamp_seconds{job="podcreds"}[15m])
              ) - time() < 24 * 60 * 60
              and on (secret, registry) ALERTS{alertname="PodcredsLoginExpiring", alertstate="firing"}
              unless on () podcreds_last_success_timestamp_seconds{job="podcreds"} > 0
              unless on () podcreds_login_expiry_timestamp_seconds{job="podcreds"}
            ),
            "namespace", "$1", "exported_namespace", "(.+)"
          )
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: >-
            The credentials for {{ $labels.registry }} in Secret {{ $labels.namespace }}/{{ $labels.secret }}
            {{ if gt $value 0.0 }}expire in {{ humanizeDuration $value }}{{ else }}have expired{{ end }}.
          description: >-
            Renew them, or fix the job that should.
            Run: podcreds uses secret/{{ $labels.secret }} -n {{ $labels.namespace }}
          runbook_url: https://example.com/pod-credentials-policy/blob/main/docs/tasks/alerts.md#podcredsloginexpiring

      # A round that hangs has no errors, so the age of the last success counts too. 300 is --interval.
      - alert: PodcredsWatchFailing
        expr: |
          max by (job) (podcreds_errors{job="podcreds"}) > 0
          or
          time() - max by (job) (podcreds_last_success_timestamp_seconds{job="podcreds"}) > 300 + 10 * 60
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: podcreds watch cannot check everything.
          description: >-
            Its other alerts may be out of date.
            Run: kubectl logs deployment/podcreds -n podcreds
          runbook_url: https://example.com/pod-credentials-policy/blob/main/docs/tasks/alerts.md#podcredswatchfailing

      - alert: PodcredsWatchAbsent
        expr: absent(podcreds_rounds_total{job="podcreds"})
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Prometheus gets no metrics from podcreds watch.
          description: >-
            None of its other alerts can fire.
            Run: kubectl describe deployment/podcreds -n podcreds
          runbook_url: https://example.com/pod-credentials-policy/blob/main/docs/tasks/alerts.md#podcredswatchabsent
