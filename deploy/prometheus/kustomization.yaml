# Monitoring under the Prometheus Operator. Any overlay may list this folder under `components`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - operator/pod-monitor.yaml
  - operator/rules.yaml

configMapGenerator:
  - name: askrelay-dashboard
    files: [askrelay.json=dashboard.json]
    options:
      disableNameSuffixHash: true
      # Grafana's sidecar loads ConfigMaps with this label.
      labels:
        grafana_dashboard: "1"
