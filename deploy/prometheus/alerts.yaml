# Alert rules for replicas scraped under any job. See docs/monitoring.md.
# Those that page need over one bad call a second, since in a quiet hour one is already 1%.
groups:
  - name: slidebox
    rules:
      - alert: SlideboxNoneReady
        expr: absent(slidebox_ready == 1)
        for: 1m
        labels: { severity: page }
        annotations:
          summary: No replica is ready, so every player is frozen.

      - alert: SlideboxRefusingCalls
        expr: sum by (instance, limit) (rate(slidebox_busy_total[2m])) > 1
        for: 3m
        labels: { severity: page }
        annotations:
          summary: "{{ $labels.instance }} answers busy at its {{ $labels.limit }} limit."

      - alert: SlideboxCallsWait
        expr: >
          sum by (instance) (rate(slidebox_queue_seconds_count[2m]))
          - sum by (instance) (rate(slidebox_queue_seconds_bucket{le="0.01"}[2m]))
          > clamp_min(0.01 * sum by (instance) (rate(slidebox_queue_seconds_count[2m])), 1)
        for: 5m
        labels: { severity: page }
        annotations:
          summary: One call in 100 waits over 10 ms on {{ $labels.instance }}.

      - alert: SlideboxCallsFail
        expr: >
          sum(rate(slidebox_calls_total{
            outcome=~"unknown_world|wrong_hash|out_of_memory|deadline_exceeded"
          }[2m]))
          > clamp_min(0.01 * sum(rate(slidebox_calls_total[2m])), 1)
        for: 5m
        labels: { severity: page }
        annotations:
          summary: Over 1% of calls fail for want of a level, memory or time.

      - alert: SlideboxWrongCalls
        expr: >
          sum(rate(slidebox_calls_total{
            outcome=~"bad_request|unknown_method|too_large|unauthorized"
          }[2m]))
          > clamp_min(0.01 * sum(rate(slidebox_calls_total[2m])), 1)
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: Over 1% of calls are wrong or lack the token.

      - alert: SlideboxReplicaDown
        expr: >
          up{job="slidebox"} == 0
          or (up == 0 and on (job, instance) last_over_time(slidebox_ready[1d]))
          or slidebox_ready == 0
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: "{{ $labels.instance }} is down or not ready."

      - alert: SlideboxNearlyFull
        expr: >
          rate(slidebox_loop_cpu_seconds_total[5m]) > 0.7
          or rate(slidebox_worker_busy_seconds_total[5m]) / slidebox_workers > 0.7
          or slidebox_connections / slidebox_connections_limit > 0.7
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: "{{ $labels.instance }} uses over 70% of its loop, workers or connections."

      - alert: SlideboxReloadFailed
        expr: slidebox_last_reload_successful == 0
        labels: { severity: ticket }
        annotations:
          summary: The last reload of {{ $labels.instance }} failed.

      - alert: SlideboxReplicasDisagree
        expr: >
          count by (world) (count by (world, hash) (slidebox_world_info)) > 1
          or count(count by (movement_version) (slidebox_build_info)) > 1
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: Replicas hold different versions of a world or of the mover.

      - alert: SlideboxPlayersStuck
        expr: >
          sum by (world) (
            rate(slidebox_stuck_rows_total[5m]) + rate(slidebox_cut_short_rows_total[5m])
          ) > 1
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: Moves keep ending stuck or cut short.
