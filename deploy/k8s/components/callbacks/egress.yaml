apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-callbacks
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: push-worker}
  policyTypes: [Egress]
  egress:
    # Receivers in any namespace that you give this label.
    - to:
        - namespaceSelector:
            matchLabels: {askrelay-callback: "true"}
