# What the three Deployments share.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: every-service
spec:
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  minReadySeconds: 5
  template:
    spec:
      automountServiceAccountToken: false
      # A Service named askrelay-something would inject ASKRELAY_* variables.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: askrelay
          envFrom:
            - configMapRef: {name: askrelay}
            # Settings that are secret, such as ASKRELAY_BOOTSTRAP_TOKEN and VAPID_PRIVATE_KEY.
            - secretRef: {name: askrelay, optional: true}
          env:
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {name: redis, key: password}
            - name: ASKRELAY_REDIS_URL
              value: redis://:$(REDIS_PASSWORD)@redis:6379
          ports:
            - {name: http, containerPort: 3010}
            - {name: metrics, containerPort: 9090}
          startupProbe:
            httpGet: {path: /health, port: http}
            periodSeconds: 2
            failureThreshold: 60
          # Neither probe fails while the store is away, so held calls outlast a failover.
          livenessProbe:
            httpGet: {path: /health, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /ready, port: http}
            periodSeconds: 3
            timeoutSeconds: 3
          lifecycle:
            # The ingress must stop sending here before the drain tells clients to resume.
            preStop:
              exec:
                command: [sleep, "5"]
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
