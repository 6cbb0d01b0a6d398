# docs/runbook.md has a step for each alert. To make the links absolute, replace docs/runbook.md
# with the address of your copy. The tests are in alerts.test.yaml.
groups:
  - name: surgegate-services
    rules:
      # The second half of the expression finds a job whose targets have left service discovery.
      - alert: SurgegateServiceDown
        expr: |
          max by (job) (up{job=~"surgegate-.+"}) == 0
          or (
            max by (job) (max_over_time(up{job=~"surgegate-.+"}[1h]))
            unless max by (job) (up{job=~"surgegate-.+"})
          )
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "No instance of {{ $labels.job }} answers."
          runbook_url: docs/runbook.md#service-down

      - alert: SurgegateConfigRejected
        expr: surgegate_config_last_reload_successful == 0
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.job }} rejected a config change, and runs on the old one."
          runbook_url: docs/runbook.md#config-rejected

      - alert: SurgegateClocksDisagree
        expr: surgegate_check_ok{check="clock"} == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.job }} does not trust its clock. Credits are held, and the day stays as it was."
          runbook_url: docs/runbook.md#clocks-disagree

      - alert: SurgegateAdmitterCannotWrite
        expr: surgegate_check_ok{check=~"stateFile|actionLog|history"} == 0
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "The admitter cannot write to its data folder."
          runbook_url: docs/runbook.md#admitter-cannot-write

  - name: surgegate-rooms
    rules:
      - alert: SurgegateRoomUnreachable
        expr: surgegate_room_up == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "The admitter cannot reach room {{ $labels.room }}."
          runbook_url: docs/runbook.md#room-unreachable

      - alert: SurgegateLineStalled
        expr: |
          surgegate_room_waiting > 0
          and ignoring (state) surgegate_room_state{state="queueing"} == 1
          and rate(surgegate_room_admitted_total[2m]) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "People wait in room {{ $labels.room }}, and nobody gets in."
          runbook_url: docs/runbook.md#line-stalled

      - alert: SurgegateRoomHeld
        expr: |
          surgegate_room_overridden == 1
          or ignoring (state) surgegate_room_state{state="paused"} == 1
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "Room {{ $labels.room }} has been paused or overridden for 30 minutes."
          runbook_url: docs/runbook.md#room-held

  - name: surgegate-backend
    rules:
      # The admitter keeps latency close to the target, so only a lasting excess is a fault.
      - alert: SurgegateLatencyOverTarget
        expr: surgegate_latency_p99_seconds > 1.5 * surgegate_latency_target_seconds
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "The backend's P99 stays far over its target."
          runbook_url: docs/runbook.md#backend-over-target

      - alert: SurgegateSignalOverLimit
        expr: surgegate_signal_value > 1.2 * surgegate_signal_limit
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.signal }} stays far over its limit."
          runbook_url: docs/runbook.md#backend-over-target

      - alert: SurgegateSignalLost
        expr: surgegate_signal_up == 0
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.signal }} has no usable answer, so the rate cannot rise."
          runbook_url: docs/runbook.md#signal-lost

      - alert: SurgegateCheckoutsShed
        expr: |
          sum(rate(surgegate_fleet_requests_total{class="checkout",verdict="shed"}[2m]))
          > 0.05 * sum(rate(surgegate_fleet_requests_total{class="checkout"}[2m]))
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "Envoy sheds over 5% of checkouts."
          runbook_url: docs/runbook.md#checkouts-shed

  - name: surgegate-filter
    rules:
      - alert: SurgegateNoEnvoyReports
        expr: surgegate_fleet_envoys == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "No Envoy reports to the admitter, so it cannot see the backend."
          runbook_url: docs/runbook.md#envoy-not-reporting

      - alert: SurgegateFilterCutOff
        expr: |
          surgegate_filter_has_share == 0
          and rate(surgegate_filter_reports_failed_total[2m]) > 0
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} cannot reach the admitter, and uses its fallback."
          runbook_url: docs/runbook.md#envoy-not-reporting

      - alert: SurgegateFilterWithoutKeys
        expr: surgegate_filter_pass_keys == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} has no pass key, so its gated routes are closed."
          runbook_url: docs/runbook.md#passes-refused

      - alert: SurgegatePassesRefused
        expr: |
          sum(rate(surgegate_fleet_requests_total{verdict="without_pass"}[2m]))
          > 1 + sum(rate(surgegate_fleet_requests_total{class!="core",verdict="forwarded"}[2m]))
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "Most gated requests reach Envoy without a valid pass."
          runbook_url: docs/runbook.md#passes-refused

      - alert: SurgegateFilterCrashed
        expr: increase(envoy_wasm_surgegate_vm_reload[5m]) > 0
        labels: { severity: critical }
        annotations:
          summary: "The filter crashed in {{ $labels.instance }}."
          runbook_url: docs/runbook.md#filter-crashed

  - name: surgegate-budget
    rules:
      - alert: SurgegateBudgetRunningOut
        expr: |
          max by (campaign) (surgegate_campaign_money{kind="remaining",enforced="true"})
          < 900 * max by (campaign) (surgegate_campaign_burn_per_second{enforced="true"} > 0)
          and max by (campaign) (surgegate_campaign_status{status="open",enforced="true"}) == 1
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.campaign }} runs out within 15 minutes at this pace."
          runbook_url: docs/runbook.md#budget-running-out

      # This alert resolves by itself after 15 minutes.
      - alert: SurgegateCampaignClosed
        expr: |
          max by (campaign) (surgegate_campaign_status{status="closed",enforced="true"}) == 1
          and max by (campaign) (surgegate_campaign_status{status="open",enforced="true"} offset 15m) == 1
        labels: { severity: info }
        annotations:
          summary: "{{ $labels.campaign }} has closed."
          runbook_url: docs/runbook.md#budget-running-out

      - alert: SurgegateBudgetBelowSpent
        expr: min by (campaign) (surgegate_campaign_money{kind="remaining",enforced="true"}) < 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.campaign }} has granted or stranded more than its budget."
          runbook_url: docs/runbook.md#budget-below-what-is-spent

      - alert: SurgegateMoneyStranded
        expr: max by (campaign) (surgegate_campaign_money{kind="stranded",enforced="true"}) > 0
        labels: { severity: warning }
        annotations:
          summary: "Redis may have lost writes, and part of {{ $labels.campaign }} is set aside."
          runbook_url: docs/runbook.md#money-stranded

      - alert: SurgegateRewardsPending
        expr: |
          sum by (campaign) (rate(surgegate_reward_answers_total{outcome="pending"}[2m]))
          > 0.05 * sum by (campaign) (rate(surgegate_reward_answers_total[2m]))
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "Over 5% of the answers for {{ $labels.campaign }} are pending."
          runbook_url: docs/runbook.md#rewards-pending

      - alert: SurgegateLedgerStalled
        expr: max by (campaign) (surgegate_ledger_turn_ok) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "The ledger cannot book {{ $labels.campaign }}."
          runbook_url: docs/runbook.md#rewards-pending

      - alert: SurgegateEventsUnpublished
        expr: min_over_time(surgegate_ledger_unpublished_events[5m]) > 1000
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Kafka is over 1,000 events behind the ledger."
          runbook_url: docs/runbook.md#events-unpublished

  - name: surgegate-reconcile
    rules:
      - alert: SurgegateReconcileFailed
        expr: surgegate_reconcile_last_run_ok == 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "The last reconciliation failed."
          runbook_url: docs/runbook.md#reconciliation-failed

      - alert: SurgegateReconcileOverdue
        expr: time() - (surgegate_reconcile_last_success_timestamp_seconds > 0) > 26 * 3600
        labels: { severity: warning }
        annotations:
          summary: "No reconciliation has finished for over 26 hours."
          runbook_url: docs/runbook.md#reconciliation-failed

      - alert: SurgegateReconcileNeverRan
        expr: surgegate_reconcile_last_success_timestamp_seconds == 0
        for: 26h
        labels: { severity: warning }
        annotations:
          summary: "No reconciliation has ever finished."
          runbook_url: docs/runbook.md#reconciliation-failed

      - alert: SurgegateSourcesLate
        expr: surgegate_reconcile_late_sources > 0
        labels: { severity: warning }
        annotations:
          summary: "A bank file, journal or export is overdue or was refused."
          runbook_url: docs/runbook.md#books-do-not-match

      - alert: SurgegateCasesOpen
        expr: surgegate_reconcile_open_cases > 0
        labels: { severity: info }
        annotations:
          summary: "The books do not match, and cases await a person."
          runbook_url: docs/runbook.md#books-do-not-match
