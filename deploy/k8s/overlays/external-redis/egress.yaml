apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: to-the-store, namespace: askrelay}
spec:
  # Redis's usual ports, at any address. Put in your server's port, and its network under `to`.
  egress:
    - ports:
        - port: 6379
        - port: 6380
        - port: 26379
