# Prometheus alerting rules. Name this file under `rule_files`.
groups:
  - name: feedsite
    rules:
      # Stopped workers deliver nothing, so they report no lag. Only this alert detects them.
      - alert: FeedsiteDeliveryStalled
        expr: feedsite_backlog_age_seconds{kind="deliver_post"} > 30
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: A post has waited {{ $value | humanizeDuration }} for delivery.
          description: >-
            No post is lost, but followers see new ones late. Check that `feedsite worker` and
            `feedsite scheduler` run and can reach Redis. If the workers are busy, add more.

      - alert: FeedsiteFanoutSlow
        expr: histogram_quantile(0.99, rate(feedsite_fanout_lag_seconds_bucket[5m])) > 5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The p99 of fan-out lag is {{ $value | humanizeDuration }}.
          description: >-
            If the backlog grows, add workers, unless Redis already uses a whole core. If only posts
            by large accounts are slow, lower FEEDSITE_PULL_ABOVE.

      - alert: FeedsiteReadsSlow
        expr: histogram_quantile(0.99, rate(feedsite_read_seconds_bucket[5m])) > 0.2
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The p99 of {{ $labels.order }} pages is {{ $value | humanizeDuration }}.
          description: >-
            Open the dashboard. Pages from PostgreSQL, or many rebuilds, mean that Redis is down or
            evicting. Otherwise add web processes if their cores are busy, and look at PostgreSQL
            if they are idle.

      - alert: FeedsitePagesUnranked
        expr: >-
          rate(feedsite_unranked_pages_total[5m])
          / ignoring (order) rate(feedsite_pages_total{order="ranked"}[5m]) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of ranked pages are served newest first."
          description: >-
            The web role's log says why. Check Redis and the web machines' load. If it began with
            a new scorer or model, go back to the one before.

      - alert: FeedsiteJobsSetAside
        expr: feedsite_set_aside_jobs > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} {{ $labels.kind }} jobs kept failing."
          description: >-
            The dashboard shows each error. Remove the cause, then press Retry. An erasure that is
            set aside leaves an account hidden, but its data in place.

      - alert: FeedsiteInboxLate
        expr: feedsite_inbox_lag_seconds > 60
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Notifications are {{ $value | humanizeDuration }} late.
          description: >-
            Check that `feedsite worker` and `feedsite scheduler` run, and that no `fill_inboxes`
            job is set aside. Notifications that are over seven days late are lost.

      - alert: FeedsiteStreamsRefused
        expr: rate(feedsite_refused_streams_total{limit="process"}[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Web processes are refusing streams.
          description: >-
            Add web processes, or raise FEEDSITE_STREAMS_PER_PROCESS if they have memory to spare.

      - alert: FeedsiteWebhookLate
        expr: feedsite_webhook_lag_seconds > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A webhook is {{ $value | humanizeDuration }} behind.
          description: >-
            The admin's Webhooks page shows which one, and its last error. If it has none, check
            that `feedsite worker` runs and that the receiver answers quickly.

      - alert: FeedsiteWebhookExpired
        expr: feedsite_webhooks{state="expired"} > 0
        labels: {severity: critical}
        annotations:
          summary: A webhook fell more than seven days behind, and has stopped.
          description: >-
            Its receiver has missed events. Repair the receiver and its data, then resume the hook
            on the admin's Webhooks page.

      - alert: FeedsiteNotScraped
        expr: absent(feedsite_backlog_jobs)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: There are no measurements, so no other alert can fire.
          description: >-
            Call /readyz. If it fails, look at the web role and PostgreSQL. If it answers, check
            the scrape's address and server key.
