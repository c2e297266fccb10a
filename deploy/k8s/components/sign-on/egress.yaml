apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-the-provider
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: realtime}
  policyTypes: [Egress]
  egress:
    # Public addresses. If your provider is on a private network, put its addresses and its port here instead.
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
        - ipBlock:
            cidr: 2000::/3
      ports:
        - port: 443
    # A provider in this cluster, in any namespace that you give this label.
    - to:
        - namespaceSelector:
            matchLabels: {askrelay-provider: "true"}
