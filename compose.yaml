# `docker compose up --detach --wait`, then see docs/operations.md. Settings go in a `.env` beside this file.
name: askrelay

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-service: &service
  <<: *confined
  build: .
  init: true
  env_file:
    - path: .env
      required: false
  environment:
    PORT: "3010"
    ASKRELAY_REDIS_URL: redis://redis:6379
    ASKRELAY_PUBLIC_URL: ${ASKRELAY_PUBLIC_URL:-${ASKRELAY_DOMAIN:+https://${ASKRELAY_DOMAIN}}}
    # Set it to nothing in `.env` to keep everything in Redis.
    ASKRELAY_FILES_URL: ${ASKRELAY_FILES_URL-file:///var/lib/askrelay}
    # With `true` in `.env`, each person can make tokens of their own.
    ASKRELAY_PERSONAL_TOKENS: ${ASKRELAY_PERSONAL_TOKENS:-}
    # With `true`, a host can connect by OAuth. It needs a domain.
    ASKRELAY_OAUTH: ${ASKRELAY_OAUTH:-}
    # Docker picks Caddy's address from these. No service publishes a port, so requests come only through Caddy.
    ASKRELAY_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
  volumes:
    - files:/var/lib/askrelay
  networks: [default, store]
  depends_on:
    redis:
      condition: service_healthy
  healthcheck:
    # The image has no curl, and starting Python this often would cost more than the idle service does.
    test:
      - CMD
      - bash
      - -c
      - exec 3<>/dev/tcp/127.0.0.1/3010 && printf 'GET /ready HTTP/1.0\r\n\r\n' >&3 && grep -q '^HTTP/1.. 200' <&3
    interval: 5s
    timeout: 3s
    start_period: 60s
  stop_grace_period: 20s
  # Each held call is an open file.
  ulimits:
    nofile: 65536

# Replicas have names of their own, so that they can be replaced one at a time.
services:
  gateway-1: &gateway
    <<: *service
    command: [gateway, --host, 0.0.0.0]
  gateway-2: *gateway

  realtime-1: &realtime
    <<: *service
    command: [realtime, --host, 0.0.0.0]
  realtime-2: *realtime

  push-worker:
    <<: *service
    command: [push-worker, --host, 0.0.0.0]

  redis:
    <<: *confined
    image: redis:8
    user: redis
    command: [redis-server, /etc/redis/redis.conf, --maxmemory, "${REDIS_MAXMEMORY:-512mb}", --protected-mode, "no"]
    volumes:
      - ./deploy/k8s/base/redis.conf:/etc/redis/redis.conf:ro
      - redis:/data
    # It has no password, so it is on a network that only askrelay's own services join.
    networks: [store]
    healthcheck:
      test: [CMD, redis-cli, -h, 127.0.0.1, -e, ping]
      interval: 5s
      start_period: 60s

  caddy:
    <<: *confined
    image: caddy:2.11
    command: [caddy, run, --config, /etc/caddy/Caddyfile]
    cap_add: [NET_BIND_SERVICE]
    environment:
      ASKRELAY_DOMAIN: ${ASKRELAY_DOMAIN:-}
    ports:
      # Plain HTTP carries tokens in the clear, so it stays on this machine unless asked.
      - ${ASKRELAY_BIND:-127.0.0.1}:3010:3010
      # With no domain Caddy does not listen on these, and they take spare ports in place of 80 and 443.
      - ${ASKRELAY_DOMAIN:+80:}80
      - ${ASKRELAY_DOMAIN:+443:}443
    volumes:
      - ./deploy/caddy/Caddyfile:/etc/caddy/Caddyfile:ro
      - caddy:/data
    depends_on:
      gateway-1:
        condition: service_healthy
      realtime-1:
        condition: service_healthy
    ulimits:
      nofile: 262144

  prometheus:
    <<: *confined
    image: prom/prometheus:v3.5.0
    command:
      - --config.file=/etc/prometheus/prometheus.yaml
      - --storage.tsdb.path=/prometheus
      - --web.listen-address=0.0.0.0:9090
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - ./deploy/prometheus/prometheus.yaml:/etc/prometheus/prometheus.yaml:ro
      - ./deploy/prometheus/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus

networks:
  store:
    internal: true

volumes:
  files:
  redis:
  caddy:
  prometheus:
