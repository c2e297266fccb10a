- op: test
  path: /spec/template/spec/containers/0/env/1/name
  value: ASKRELAY_REDIS_URL
- op: replace
  path: /spec/template/spec/containers/0/env/1/value
  value: redis+sentinel://:$(REDIS_PASSWORD)@sentinel-0,sentinel-1,sentinel-2/askrelay?sentinel_password=$(REDIS_PASSWORD)
