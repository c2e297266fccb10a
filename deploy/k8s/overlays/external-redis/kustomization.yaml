# No Redis of our own. The Secret `redis` holds the `url` of yours.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: askrelay

resources: [../../base]

patches:
  - path: no-redis.yaml
  - path: egress.yaml
  - path: store-url.yaml
    target:
      kind: Deployment
