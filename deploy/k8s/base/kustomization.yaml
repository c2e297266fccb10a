# askrelay with one persistent Redis. Set the image and the public URL below, and the class in ingress.yaml.
# docs/operations.md has the rest.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: askrelay

images:
  - name: askrelay
    newName: registry.example.com/askrelay
    newTag: 0.1.0

configMapGenerator:
  - name: askrelay
    literals:
      - ASKRELAY_PUBLIC_URL=https://ask.example.com
      # Narrow this to your ingress controller's addresses. The network policy lets only its namespace in.
      - ASKRELAY_TRUSTED_PROXIES=10.0.0.0/8,100.64.0.0/10,172.16.0.0/12,192.168.0.0/16
      # This lets each person make tokens of their own (docs/teams.md).
      # - ASKRELAY_PERSONAL_TOKENS=true
  - name: redis
    files: [redis.conf]

resources:
  - namespace.yaml
  - gateway.yaml
  - realtime.yaml
  - push-worker.yaml
  - redis.yaml
  - ingress.yaml
  - network-policies.yaml

patches:
  - path: every-service.yaml
    target:
      kind: Deployment

# The Ingress takes its host from the public URL.
replacements:
  - source:
      kind: ConfigMap
      name: askrelay
      fieldPath: data.ASKRELAY_PUBLIC_URL
      options: {delimiter: /, index: 2}
    targets:
      - select: {kind: Ingress}
        fieldPaths: [spec.rules.0.host, spec.tls.0.hosts.0]
