# Turns on OAuth for agents (docs/oauth.md), and lets the realtime service fetch clients' metadata documents.
# Any overlay may list this folder under `components`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources: [egress.yaml]

configMapGenerator:
  - name: askrelay
    namespace: askrelay
    behavior: merge
    literals: [ASKRELAY_OAUTH=true]
