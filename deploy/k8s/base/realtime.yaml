# every-service.yaml holds the rest of the pod.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: realtime
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: askrelay
      app.kubernetes.io/component: realtime
  template:
    metadata:
      labels:
        app.kubernetes.io/name: askrelay
        app.kubernetes.io/component: realtime
    spec:
      containers:
        - name: askrelay
          image: askrelay
          args: [realtime, --host, 0.0.0.0]
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 384Mi}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: askrelay
              app.kubernetes.io/component: realtime
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: askrelay
              app.kubernetes.io/component: realtime
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: realtime
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: askrelay
      app.kubernetes.io/component: realtime
---
apiVersion: v1
kind: Service
metadata:
  name: realtime
spec:
  selector:
    app.kubernetes.io/name: askrelay
    app.kubernetes.io/component: realtime
  ports:
    - {name: http, port: 3010, targetPort: http}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: realtime
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: realtime}
  minReplicas: 2
  maxReplicas: 6
  metrics:
    # A process uses one core at most.
    - type: Resource
      resource:
        name: cpu
        target: {type: AverageValue, averageValue: 500m}
  behavior:
    # Each pod that goes makes its clients reconnect.
    scaleDown:
      stabilizationWindowSeconds: 900
      policies:
        - {type: Pods, value: 1, periodSeconds: 300}
