- op: replace
  path: /spec/template/spec/containers/0/env
  value:
    - name: ASKRELAY_REDIS_URL
      valueFrom:
        secretKeyRef: {name: redis, key: url}
