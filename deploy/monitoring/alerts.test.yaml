# promtool test rules alerts.test.yaml
# Each test has a sample a minute. It shows its alerts quiet while all is well, and then firing.
rule_files: [alerts.yaml]
evaluation_interval: 30s

tests:
  - name: a service is down when no instance answers, or when its targets vanish
    interval: 1m
    input_series:
      - series: up{job="surgegate-sidecar",instance="a"}
        values: 1 0x10
      - series: up{job="surgegate-sidecar",instance="b"}
        values: 1x4 0x6
      - series: up{job="surgegate-ledger"}
        values: 1x4 stale
      - series: up{job="another-team"}
        values: 0x10
    promql_expr_test:
      - expr: &firing count without (alertstate, severity) (ALERTS{alertstate="firing"})
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 7m
        exp_samples:
          - { value: 1, labels: '{alertname="SurgegateServiceDown",job="surgegate-ledger"}' }
          - { value: 1, labels: '{alertname="SurgegateServiceDown",job="surgegate-sidecar"}' }

  - name: a clock that is not trusted, and a data folder that cannot be written
    interval: 1m
    input_series:
      - series: surgegate_check_ok{check="clock"}
        values: 1x4 0x6
      - series: surgegate_check_ok{check="stateFile"}
        values: 1x4 0x6
      - series: surgegate_check_ok{check="redis"}
        values: 0x10
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 7m
        exp_samples:
          - { value: 1, labels: '{alertname="SurgegateClocksDisagree",check="clock"}' }
          - { value: 1, labels: '{alertname="SurgegateAdmitterCannotWrite",check="stateFile"}' }

  - name: a rejected config
    interval: 1m
    input_series:
      - series: surgegate_config_last_reload_successful{job="surgegate-admitter"}
        values: 1x4 0x6
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 7m
        exp_samples:
          - { value: 1, labels: '{alertname="SurgegateConfigRejected",job="surgegate-admitter"}' }

  - name: a room that does not answer
    interval: 1m
    input_series:
      - series: surgegate_room_up{room="sale"}
        values: 1x4 0x6
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 7m
        exp_samples:
          - { value: 1, labels: '{alertname="SurgegateRoomUnreachable",room="sale"}' }

  - name: a line that stops moving, unless it is paused
    interval: 1m
    input_series:
      - series: surgegate_room_waiting{room="sale"}
        values: 500x12
      - series: surgegate_room_state{room="sale",state="queueing"}
        values: 1x12
      - series: surgegate_room_admitted_total{room="sale"}
        values: 0+60x4 240x8
      - series: surgegate_room_waiting{room="paused"}
        values: 500x12
      - series: surgegate_room_state{room="paused",state="queueing"}
        values: 0x12
      - series: surgegate_room_admitted_total{room="paused"}
        values: 0x12
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 9m
        exp_samples:
          - { value: 1, labels: '{alertname="SurgegateLineStalled",room="sale"}' }

  - name: a pause or an override that was forgotten
    interval: 1m
    input_series:
      - series: surgegate_room_overridden{room="a"}
        values: 1x40
      - series: surgegate_room_overridden{room="b"}
        values: 0x40
      - series: surgegate_room_state{room="b",state="paused"}
        values: 1x40
    promql_expr_test:
      - expr: *firing
        eval_time: 29m
        exp_samples: []
      - expr: *firing
        eval_time: 31m
        exp_samples:
          - { value: 1, labels: '{alertname="SurgegateRoomHeld",room="a"}' }
          - { value: 1, labels: '{alertname="SurgegateRoomHeld",room="b",state="paused"}' }

  - name: latency far over its target, and not just at it
    interval: 1m
    input_series:
      - series: surgegate_latency_p99_seconds
        values: 0.045x4 0.2x6
      - series: surgegate_latency_target_seconds
        values: 0.04x11
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 8m
        exp_samples:
          - { value: 1, labels: '{alertname="SurgegateLatencyOverTarget"}' }

  - name: a signal far over its limit, and one that is lost
    interval: 1m
    input_series:
      - series: surgegate_signal_value{signal="cpu"}
        values: 0.68x6 0.9x8
      - series: surgegate_signal_limit{signal="cpu"}
        values: 0.65x15
      - series: surgegate_signal_up{signal="disk"}
        values: 1x6 0x8
    promql_expr_test:
      - expr: *firing
        eval_time: 6m
        exp_samples: []
      - expr: *firing
        eval_time: 13m
        exp_samples:
          - { value: 1, labels: '{alertname="SurgegateSignalOverLimit",signal="cpu"}' }
          - { value: 1, labels: '{alertname="SurgegateSignalLost",signal="disk"}' }

  - name: many checkouts shed, and not a few
    interval: 1m
    input_series:
      - series: surgegate_fleet_requests_total{class="checkout",verdict="forwarded"}
        values: 0+6000x12
      - series: surgegate_fleet_requests_total{class="checkout",verdict="shed"}
        values: 0+60x4 1240+1000x7
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 9m
        exp_samples:
          - { value: 1, labels: '{alertname="SurgegateCheckoutsShed"}' }

  - name: Envoys that cannot report, unless they have no admitter
    interval: 1m
    input_series:
      - series: surgegate_fleet_envoys
        values: 1x4 0x6
      - series: surgegate_filter_has_share{instance="a"}
        values: 1x4 0x6
      - series: surgegate_filter_reports_failed_total{instance="a"}
        values: 0x4 60+60x6
      - series: surgegate_filter_has_share{instance="alone"}
        values: 0x11
      - series: surgegate_filter_reports_failed_total{instance="alone"}
        values: 0x11
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 8m
        exp_samples:
          - { value: 1, labels: '{alertname="SurgegateNoEnvoyReports"}' }
          - { value: 1, labels: '{alertname="SurgegateFilterCutOff",instance="a"}' }

  - name: an Envoy that restarts without its keys
    interval: 1m
    input_series:
      - series: surgegate_filter_pass_keys{instance="a"}
        values: 2x4 0x6
      - series: surgegate_fleet_requests_total{class="browse",verdict="forwarded"}
        values: 0+6000x4 24000x7
      - series: surgegate_fleet_requests_total{class="gated",verdict="without_pass"}
        values: 0+600x4 8400+6000x7
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 9m
        exp_samples:
          - { value: 1, labels: '{alertname="SurgegateFilterWithoutKeys",instance="a"}' }
          - { value: 1, labels: '{alertname="SurgegatePassesRefused"}' }

  - name: a crash of the filter
    interval: 1m
    input_series:
      - series: envoy_wasm_surgegate_vm_reload{instance="a"}
        values: 0x4 1x12
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - { value: 1, labels: '{alertname="SurgegateFilterCrashed",instance="a"}' }
      - expr: *firing
        eval_time: 12m
        exp_samples: []

  - name: a budget that runs out and closes
    interval: 1m
    input_series:
      - series: surgegate_campaign_money{campaign="c",enforced="true",kind="remaining"}
        values: 72000-3000x24 0x20
      - series: surgegate_campaign_burn_per_second{campaign="c",enforced="true"}
        values: 50x23 0x20
      - series: surgegate_campaign_status{campaign="c",enforced="true",status="open"}
        values: 1x23 0x20
      - series: surgegate_campaign_status{campaign="c",enforced="true",status="closed"}
        values: 0x23 1x20
    promql_expr_test:
      - expr: *firing
        eval_time: 8m
        exp_samples: []
      - expr: *firing
        eval_time: 12m
        exp_samples:
          - { value: 1, labels: '{alertname="SurgegateBudgetRunningOut",campaign="c"}' }
      - expr: *firing
        eval_time: 25m
        exp_samples:
          - { value: 1, labels: '{alertname="SurgegateCampaignClosed",campaign="c"}' }
      - expr: *firing
        eval_time: 41m
        exp_samples: []

  - name: money that is stranded or overdrawn, but not in shadow mode
    interval: 1m
    input_series:
      - series: surgegate_campaign_money{campaign="c",enforced="true",kind="stranded"}
        values: 0x4 900x6
      - series: surgegate_campaign_money{campaign="c",enforced="true",kind="remaining"}
        values: 0x4 -1x6
      - series: surgegate_campaign_money{campaign="trial",enforced="false",kind="remaining"}
        values: -1x11
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 7m
        exp_samples:
          - { value: 1, labels: '{alertname="SurgegateMoneyStranded",campaign="c"}' }
          - { value: 1, labels: '{alertname="SurgegateBudgetBelowSpent",campaign="c"}' }

  - name: a ledger that stalls, and the pending answers that follow
    interval: 1m
    input_series:
      - series: surgegate_ledger_turn_ok{campaign="c"}
        values: 1x4 0x7
      - series: surgegate_reward_answers_total{campaign="c",outcome="granted"}
        values: 0+6000x4 24000x7
      - series: surgegate_reward_answers_total{campaign="c",outcome="pending"}
        values: 0+60x4 6240+6000x7
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 8m
        exp_samples:
          - { value: 1, labels: '{alertname="SurgegateLedgerStalled",campaign="c"}' }
          - { value: 1, labels: '{alertname="SurgegateRewardsPending",campaign="c"}' }

  - name: a backlog of events that lasts, and not a burst
    interval: 1m
    input_series:
      - series: surgegate_ledger_unpublished_events
        values: 0 5000x2 0x6 5000x15
    promql_expr_test:
      - expr: *firing
        eval_time: 9m
        exp_samples: []
      - expr: *firing
        eval_time: 23m
        exp_samples:
          - { value: 1, labels: '{alertname="SurgegateEventsUnpublished"}' }

  - name: a night that fails
    interval: 1m
    input_series:
      - series: surgegate_reconcile_last_run_ok
        values: 1x4 0x20
    promql_expr_test:
      - expr: *firing
        eval_time: 15m
        exp_samples: []
      - expr: *firing
        eval_time: 21m
        exp_samples:
          - { value: 1, labels: '{alertname="SurgegateReconcileFailed"}' }

  - name: a night that is missed, and a first one that never comes
    interval: 1m
    input_series:
      - series: surgegate_reconcile_last_success_timestamp_seconds{instance="old"}
        values: 60x1600
      - series: surgegate_reconcile_last_success_timestamp_seconds{instance="new"}
        values: 0x1600
    promql_expr_test:
      - expr: *firing
        eval_time: 25h
        exp_samples: []
      - expr: *firing
        eval_time: 26h10m
        exp_samples:
          - { value: 1, labels: '{alertname="SurgegateReconcileOverdue",instance="old"}' }
          - { value: 1, labels: '{alertname="SurgegateReconcileNeverRan",instance="new"}' }

  - name: books that do not match
    interval: 1m
    input_series:
      - series: surgegate_reconcile_open_cases
        values: 0x4 3x6
      - series: surgegate_reconcile_late_sources
        values: 0x4 1x6
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - { value: 1, labels: '{alertname="SurgegateCasesOpen"}' }
          - { value: 1, labels: '{alertname="SurgegateSourcesLate"}' }
