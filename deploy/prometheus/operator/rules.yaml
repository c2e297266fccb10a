# The groups of ../alerts.yaml, which kustomize cannot embed. A test holds the two equal.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: askrelay
spec:
  groups:
    - name: askrelay
      rules:
        - alert: AskrelayQuestionPendingTooLong
          expr: max by (namespace) (askrelay_oldest_pending_seconds) > 3600
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: A question has been pending for over an hour.

        - alert: AskrelayQuestionBacklog
          expr: max by (namespace) (askrelay_questions_pending) > 100
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: "{{ $value }} questions are pending."

        - alert: AskrelayPushBacklog
          expr: max by (namespace) (askrelay_push_backlog) > 50
          for: 10m
          labels:
            severity: warning
          annotations:
            summary: "{{ $value }} pushes are waiting to be sent."

        # `gone` is a device that has unsubscribed, which is no fault.
        - alert: AskrelayPushesFailing
          expr: |
            sum by (namespace) (
              max by (namespace, result) (increase(askrelay_push_total{result=~"retrying|unauthorized|refused"}[30m]))
            ) > 2 + max by (namespace) (increase(askrelay_push_total{result="delivered"}[30m])) / 4
          for: 10m
          labels:
            severity: warning
          annotations:
            summary: Over a fifth of the attempts to push are failing.

        - alert: AskrelayDestinationFailing
          expr: max by (namespace, channel) (askrelay_destinations_failing) > 0
          for: 30m
          labels:
            severity: warning
          annotations:
            summary: "{{ $value }} of the {{ $labels.channel }} destinations cannot be reached."

        - alert: AskrelayChannelBacklog
          expr: max by (namespace, channel) (askrelay_channel_backlog) > 0
          for: 10m
          labels:
            severity: warning
          annotations:
            summary: "No push worker is sending to {{ $labels.channel }}."

        - alert: AskrelayCallbackFailing
          expr: |
            max by (namespace) (askrelay_callbacks_failing + askrelay_callbacks_failed) > 0
            or max by (namespace) (askrelay_callbacks_overdue_seconds) > 60
          for: 30m
          labels:
            severity: warning
          annotations:
            summary: A token's callback is not getting its endings.

        - alert: AskrelayChatBotDown
          expr: max by (namespace) (askrelay_telegram_up) == 0 or max by (namespace) (askrelay_slack_up) == 0
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: No push worker is connected to a chat bot, so answers given there do not arrive.

        - alert: AskrelayStoreDown
          expr: max by (namespace) (askrelay_store_up) == 0
          for: 1m
          labels:
            severity: critical
          annotations:
            summary: No replica can use the store, so nobody can ask or answer.

        - alert: AskrelayStoreNearlyFull
          expr: max by (namespace) ((askrelay_store_used_bytes + askrelay_store_reserved_bytes) / (askrelay_store_max_bytes > 0)) > 0.7
          for: 5m
          labels:
            severity: critical
          annotations:
            summary: The store is {{ $value | humanizePercentage }} full. Asks are refused at 80%.

        - alert: AskrelayStoreUnsafe
          expr: max by (namespace, setting) (askrelay_store_unsafe) == 1
          for: 5m
          labels:
            severity: critical
          annotations:
            summary: "Redis can lose questions, because of its {{ $labels.setting }}."

        - alert: AskrelayObjectStoreDown
          expr: min by (namespace) (askrelay_object_store_up) == 0
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: A replica cannot use the object store, so history may pile up in Redis.

        # An old trail that is moving over is behind too, but it shrinks.
        - alert: AskrelayArchiveBehind
          expr: |
            max by (namespace, kind) (askrelay_archive_oldest_waiting_seconds) > 900
            and max by (namespace, kind) (delta(askrelay_archive_waiting[10m])) >= 0
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: "What waits to be archived ({{ $labels.kind }}) is not going down."

        - alert: AskrelayGatewayNearlyFull
          expr: askrelay_waiters > 0.9 * askrelay_waiters_limit
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.instance }} holds over 90% of the calls that it has room for."

        - alert: AskrelayReplicaCutOff
          expr: askrelay_store_up == 0 and on (namespace) askrelay_store_up == 1
          for: 2m
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.instance }} cannot use the store, though other replicas can."

        - alert: AskrelayReplicaDown
          expr: up{job="askrelay"} == 0
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.instance }} does not answer Prometheus."

        - alert: AskrelayNotScraped
          expr: absent(askrelay_store_up)
          for: 5m
          labels:
            severity: critical
          annotations:
            summary: No replica reports, so the other alerts cannot fire.
