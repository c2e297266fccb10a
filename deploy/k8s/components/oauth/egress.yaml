apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-oauth-clients
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: realtime}
  policyTypes: [Egress]
  egress:
    # A client chooses the address, so the service may reach public addresses only.
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
        - ipBlock:
            cidr: 2000::/3
      ports:
        - port: 443
