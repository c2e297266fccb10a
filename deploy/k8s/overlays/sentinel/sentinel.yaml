apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: sentinel
spec:
  serviceName: sentinel
  replicas: 3
  podManagementPolicy: Parallel
  minReadySeconds: 15
  selector:
    matchLabels:
      app.kubernetes.io/name: sentinel
  template:
    metadata:
      labels:
        app.kubernetes.io/name: sentinel
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: sentinel
          image: redis:8
          command: [sh, /etc/redis/start-sentinel.sh]
          workingDir: /data
          env:
            - name: REDISCLI_AUTH
              valueFrom:
                secretKeyRef: {name: redis, key: password}
            - name: SELF
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - name: SENTINELS
              value: sentinel-0 sentinel-1 sentinel-2
            # Read only while no Sentinel knows of a primary.
            - name: FIRST_PRIMARY
              value: redis-0
          ports:
            - {name: sentinel, containerPort: 26379}
          readinessProbe:
            exec:
              command: [redis-cli, -h, 127.0.0.1, -p, "26379", -e, ping]
            periodSeconds: 3
            timeoutSeconds: 3
          livenessProbe:
            exec:
              command: [redis-cli, -h, 127.0.0.1, -p, "26379", -e, ping]
            initialDelaySeconds: 15
            timeoutSeconds: 5
          resources:
            requests: {cpu: 25m, memory: 32Mi}
            limits: {memory: 128Mi}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: config, mountPath: /etc/redis, readOnly: true}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
      volumes:
        - name: config
          configMap: {name: redis}
      # Two on one node would fail together.
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {app.kubernetes.io/name: sentinel}
      topologySpreadConstraints:
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: sentinel}
  # A Sentinel's file is the only record of who is primary after everything has stopped.
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 1Gi}
