# For `promtool test rules`.
rule_files: [../../deploy/prometheus/alerts.yaml]

tests:
  - name: a question grows old
    interval: 1m
    input_series:
      - {series: 'askrelay_oldest_pending_seconds{instance="a"}', values: 0+60x70}
      - {series: 'askrelay_oldest_pending_seconds{instance="b"}', values: 0+60x70}
    alert_rule_test:
      - {alertname: AskrelayQuestionPendingTooLong, eval_time: 60m}
      - alertname: AskrelayQuestionPendingTooLong
        eval_time: 67m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: A question has been pending for over an hour.}

  - name: replicas are not added up, and installations are kept apart
    interval: 1m
    input_series:
      - {series: 'askrelay_questions_pending{namespace="busy",instance="a"}', values: 80x20 150x20}
      - {series: 'askrelay_questions_pending{namespace="busy",instance="b"}', values: 80x20 150x20}
      - {series: 'askrelay_questions_pending{namespace="calm",instance="c"}', values: 3x40}
    alert_rule_test:
      - {alertname: AskrelayQuestionBacklog, eval_time: 20m}
      - alertname: AskrelayQuestionBacklog
        eval_time: 38m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: busy}
            exp_annotations: {summary: 150 questions are pending.}

  - name: a burst of pushes passes, and a later one does not
    interval: 1m
    input_series:
      - {series: 'askrelay_push_backlog{instance="a"}', values: 500x5 0x5 70x15}
    alert_rule_test:
      - {alertname: AskrelayPushBacklog, eval_time: 5m}
      - alertname: AskrelayPushBacklog
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: 70 pushes are waiting to be sent.}

  - name: a few retries and many departed devices, then a rejected key
    interval: 1m
    input_series:
      - {series: 'askrelay_push_total{instance="a",result="delivered"}', values: 0+10x40 400x30}
      - {series: 'askrelay_push_total{instance="a",result="gone"}', values: 0+10x70}
      - {series: 'askrelay_push_total{instance="a",result="retrying"}', values: 0+2x70}
      - {series: 'askrelay_push_total{instance="b",result="retrying"}', values: 0+2x70}
      - {series: 'askrelay_push_total{instance="a",result="unauthorized"}', values: 0x40 0+10x30}
    alert_rule_test:
      - {alertname: AskrelayPushesFailing, eval_time: 40m}
      - alertname: AskrelayPushesFailing
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: Over a fifth of the attempts to push are failing.}

  - name: one replica loses the store, then both do
    interval: 1m
    input_series:
      - {series: 'askrelay_store_up{instance="a"}', values: 1 0x14}
      - {series: 'askrelay_store_up{instance="b"}', values: 1x9 0x5}
    alert_rule_test:
      - {alertname: AskrelayStoreDown, eval_time: 8m}
      - alertname: AskrelayReplicaCutOff
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations: {summary: "a cannot use the store, though other replicas can."}
      - {alertname: AskrelayReplicaCutOff, eval_time: 14m}
      - alertname: AskrelayStoreDown
        eval_time: 14m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "No replica can use the store, so nobody can ask or answer."}

  - name: one gateway of two fills
    interval: 1m
    input_series:
      - {series: 'askrelay_waiters{instance="a"}', values: 850x10 950x10}
      - {series: 'askrelay_waiters_limit{instance="a"}', values: 1000x20}
      - {series: 'askrelay_waiters{instance="b"}', values: 950x20}
      - {series: 'askrelay_waiters_limit{instance="b"}', values: 2000x20}
    alert_rule_test:
      - {alertname: AskrelayGatewayNearlyFull, eval_time: 13m}
      - alertname: AskrelayGatewayNearlyFull
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations: {summary: a holds over 90% of the calls that it has room for.}

  - name: a store fills, beside one with no limit
    interval: 1m
    input_series:
      - {series: 'askrelay_store_used_bytes{namespace="bounded"}', values: 600x20}
      - {series: 'askrelay_store_reserved_bytes{namespace="bounded"}', values: 0x10 150x10}
      - {series: 'askrelay_store_reserved_bytes{namespace="unbounded"}', values: 0x20}
      - {series: 'askrelay_store_max_bytes{namespace="bounded"}', values: 1000x20}
      - {series: 'askrelay_store_used_bytes{namespace="unbounded"}', values: 900x20}
      - {series: 'askrelay_store_max_bytes{namespace="unbounded"}', values: 0x20}
    alert_rule_test:
      - {alertname: AskrelayStoreNearlyFull, eval_time: 10m}
      - alertname: AskrelayStoreNearlyFull
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: bounded}
            exp_annotations: {summary: The store is 75% full. Asks are refused at 80%.}

  - name: the last replica stops answering
    interval: 1m
    input_series:
      - {series: 'up{job="askrelay",instance="a"}', values: 1x4 0x10}
      - {series: 'up{job="another",instance="z"}', values: 0x15}
      - {series: 'askrelay_store_up{instance="a"}', values: 1x4 stale}
    alert_rule_test:
      - {alertname: AskrelayReplicaDown, eval_time: 7m}
      - {alertname: AskrelayNotScraped, eval_time: 7m}
      - alertname: AskrelayReplicaDown
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, job: askrelay, instance: a}
            exp_annotations: {summary: a does not answer Prometheus.}
      - alertname: AskrelayNotScraped
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "No replica reports, so the other alerts cannot fire."}

  - name: a destination fails for a moment, and later for good
    interval: 1m
    input_series:
      - {series: 'askrelay_destinations_failing{instance="a",channel="apprise"}', values: 1x10 0x5 2x40}
    alert_rule_test:
      - {alertname: AskrelayDestinationFailing, eval_time: 35m}
      - alertname: AskrelayDestinationFailing
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: warning, channel: apprise}
            exp_annotations: {summary: "2 of the apprise destinations cannot be reached."}

  - name: a receiver fails for a moment and later for good, and then no worker posts to it
    interval: 1m
    input_series:
      - {series: 'askrelay_callbacks_failing{instance="a"}', values: 1x10 0x5 1x40 0x60}
      - {series: 'askrelay_callbacks_failed{instance="a"}', values: 0x118}
      - {series: 'askrelay_callbacks_overdue_seconds{instance="a"}', values: 0x70 0+60x47}
    alert_rule_test:
      - {alertname: AskrelayCallbackFailing, eval_time: 35m}
      - alertname: AskrelayCallbackFailing
        eval_time: 50m
        exp_alerts: &callback_failing
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "A token's callback is not getting its endings."}
      - {alertname: AskrelayCallbackFailing, eval_time: 90m}
      - {alertname: AskrelayCallbackFailing, eval_time: 110m, exp_alerts: *callback_failing}

  - name: no worker has a channel
    interval: 1m
    input_series:
      - {series: 'askrelay_channel_backlog{instance="a",channel="slack"}', values: 1x2 0x5 1x20}
    alert_rule_test:
      - {alertname: AskrelayChannelBacklog, eval_time: 12m}
      - alertname: AskrelayChannelBacklog
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, channel: slack}
            exp_annotations: {summary: "No push worker is sending to slack."}

  - name: one worker loses Slack, and later both do
    interval: 1m
    input_series:
      - {series: 'askrelay_telegram_up{instance="a"}', values: 1x30}
      - {series: 'askrelay_slack_up{instance="a"}', values: 0x30}
      - {series: 'askrelay_slack_up{instance="b"}', values: 1x15 0x15}
    alert_rule_test:
      - {alertname: AskrelayChatBotDown, eval_time: 14m}
      - alertname: AskrelayChatBotDown
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "No push worker is connected to a chat bot, so answers given there do not arrive."}

  - name: the bot in Telegram goes down
    interval: 1m
    input_series:
      - {series: 'askrelay_telegram_up{instance="a"}', values: 1x15 0x15}
    alert_rule_test:
      - {alertname: AskrelayChatBotDown, eval_time: 18m}
      - alertname: AskrelayChatBotDown
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "No push worker is connected to a chat bot, so answers given there do not arrive."}

  - name: Redis is set to evict
    interval: 1m
    input_series:
      - {series: 'askrelay_store_unsafe{instance="a",setting="appendonly"}', values: 0x30}
      - {series: 'askrelay_store_unsafe{instance="a",setting="maxmemory-policy"}', values: 0x10 1x20}
    alert_rule_test:
      - {alertname: AskrelayStoreUnsafe, eval_time: 10m}
      - alertname: AskrelayStoreUnsafe
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, setting: maxmemory-policy}
            exp_annotations: {summary: "Redis can lose questions, because of its maxmemory-policy."}

  - name: one replica loses the object store
    interval: 1m
    input_series:
      - {series: 'askrelay_object_store_up{instance="a"}', values: 1x30}
      - {series: 'askrelay_object_store_up{instance="b"}', values: 1x10 0x20}
    alert_rule_test:
      - {alertname: AskrelayObjectStoreDown, eval_time: 12m}
      - alertname: AskrelayObjectStoreDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "A replica cannot use the object store, so history may pile up in Redis."}

  - name: an old trail moves over, and then stops moving
    interval: 1m
    input_series:
      - {series: 'askrelay_archive_oldest_waiting_seconds{instance="a",kind="audit"}', values: 86400x80}
      - {series: 'askrelay_archive_waiting{instance="a",kind="audit"}', values: 9000-100x40 5000x40}
    alert_rule_test:
      - {alertname: AskrelayArchiveBehind, eval_time: 40m}
      - alertname: AskrelayArchiveBehind
        eval_time: 75m
        exp_alerts:
          - exp_labels: {severity: warning, kind: audit}
            exp_annotations: {summary: "What waits to be archived (audit) is not going down."}
