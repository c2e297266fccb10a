global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yaml]

scrape_configs:
  - job_name: askrelay
    static_configs:
      - targets: ["gateway-1:9090", "gateway-2:9090", "realtime-1:9090", "realtime-2:9090", "push-worker:9090"]
