# A rule file for Prometheus, which must scrape the API server. The chart makes its PrometheusRule
# of this file.
groups:
  - name: pod-credentials
    rules:
      - alert: PodCredentialsPolicyFailingOpen
        # The counter appears with its first failure, which `increase` alone would miss.
        expr: |-
          sum by (name) (
            increase(apiserver_admission_webhook_fail_open_count{name=~".*pod-credentials-.*"}[10m]) > 0
            or (
              apiserver_admission_webhook_fail_open_count{name=~".*pod-credentials-.*"}
              unless apiserver_admission_webhook_fail_open_count{name=~".*pod-credentials-.*"} offset 10m
            )
          )
        # Longer than the window, since a restart of the server can drop a request or two.
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The webhook {{ $labels.name }} does not answer, so requests are admitted unchecked."
          description: "Its policy server is down, or takes over 5 seconds. Run: podcreds status"
          runbook_url: https://example.com/pod-credentials-policy/blob/main/docs/tasks/alerts.md#podcredentialspolicyfailingopen
