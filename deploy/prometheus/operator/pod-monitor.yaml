apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: askrelay
spec:
  # The alerts and the dashboard select job="askrelay".
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/name: askrelay
  podMetricsEndpoints:
    - port: metrics
      interval: 15s
