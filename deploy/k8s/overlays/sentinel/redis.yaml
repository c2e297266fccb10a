apiVersion: apps/v1
kind: StatefulSet
metadata: {name: redis, namespace: askrelay}
spec:
  replicas: 3
  # The Sentinels take up to 10 s to find a replica, and a roll must not stop the next pod before then.
  minReadySeconds: 15
  template:
    spec:
      containers:
        - name: redis
          command: [sh, /etc/redis/start-redis.sh]
          env:
            - name: SELF
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - name: SENTINELS
              value: sentinel-0 sentinel-1 sentinel-2
          # A replica is ready only once it has the data.
          readinessProbe:
            exec:
              command:
                - sh
                - -c
                - redis-cli -h 127.0.0.1 info replication | grep -qE '^(role:master|master_link_status:up)'
      # Two on one node would fail together.
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {app.kubernetes.io/name: redis}
      topologySpreadConstraints:
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: redis}
