# For `promtool test rules`.
rule_files: [../../charts/pod-credentials/alerts.yaml]

tests:
  - name: a server that is down alerts until it is back
    interval: 1m
    input_series:
      - series: apiserver_admission_webhook_fail_open_count{instance="a", name="kw.cap.pod-credentials-validate.kubewarden.admission"}
        values: _x5 1+1x30 31x30
      - series: apiserver_admission_webhook_fail_open_count{instance="a", name="another.example.com"}
        values: 1+1x60
    alert_rule_test:
      - {eval_time: 19m, alertname: PodCredentialsPolicyFailingOpen}
      - eval_time: 20m
        alertname: PodCredentialsPolicyFailingOpen
        exp_alerts:
          - exp_labels: {severity: warning, name: kw.cap.pod-credentials-validate.kubewarden.admission}
            exp_annotations:
              summary: The webhook kw.cap.pod-credentials-validate.kubewarden.admission does not answer, so requests are admitted unchecked.
              description: "Its policy server is down, or takes over 5 seconds. Run: podcreds status"
              runbook_url: https://example.com/pod-credentials-policy/blob/main/docs/tasks/alerts.md#podcredentialspolicyfailingopen
      - {eval_time: 47m, alertname: PodCredentialsPolicyFailingOpen}

  - name: the few requests that a restart drops do not
    interval: 1m
    input_series:
      - series: apiserver_admission_webhook_fail_open_count{instance="a", name="clusterwide-pod-credentials-mutate.kubewarden.admission"}
        values: _x5 1 3x40
    alert_rule_test:
      - {eval_time: 20m, alertname: PodCredentialsPolicyFailingOpen}
      - {eval_time: 22m, alertname: PodCredentialsPolicyFailingOpen}
