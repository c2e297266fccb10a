# A primary and two replicas, watched by three Sentinels. It needs three nodes.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: askrelay

resources:
  - ../../base
  - sentinel.yaml
  - addresses.yaml
  - budgets.yaml

configMapGenerator:
  - name: redis
    behavior: merge
    files: [start-redis.sh, start-sentinel.sh]

patches:
  - path: redis.yaml
  - path: store-url.yaml
    target:
      kind: Deployment
