# every-service.yaml holds the rest of the pod.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: askrelay
      app.kubernetes.io/component: gateway
  template:
    metadata:
      labels:
        app.kubernetes.io/name: askrelay
        app.kubernetes.io/component: gateway
    spec:
      containers:
        - name: askrelay
          image: askrelay
          args: [gateway, --host, 0.0.0.0]
          # 10,000 held calls, and at the limit ASKRELAY_MAX_WAITERS. docs/performance.md has the figures.
          resources:
            requests: {cpu: 250m, memory: 288Mi}
            limits: {memory: 512Mi}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: askrelay
              app.kubernetes.io/component: gateway
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: askrelay
              app.kubernetes.io/component: gateway
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gateway
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: askrelay
      app.kubernetes.io/component: gateway
---
apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  selector:
    app.kubernetes.io/name: askrelay
    app.kubernetes.io/component: gateway
  ports:
    - {name: http, port: 3010, targetPort: http}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: gateway
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: gateway}
  minReplicas: 2
  maxReplicas: 20
  metrics:
    # A process uses one core at most.
    - type: Resource
      resource:
        name: cpu
        target: {type: AverageValue, averageValue: 500m}
    # A held call costs memory and little CPU. At this average, a replica has room for another's calls too.
    - type: Resource
      resource:
        name: memory
        target: {type: AverageValue, averageValue: 200Mi}
  behavior:
    # Each pod that goes makes its clients reconnect.
    scaleDown:
      stabilizationWindowSeconds: 900
      policies:
        - {type: Pods, value: 1, periodSeconds: 300}
