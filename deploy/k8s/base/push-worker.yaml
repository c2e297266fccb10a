# every-service.yaml holds the rest of the pod.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: push-worker
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: askrelay
      app.kubernetes.io/component: push-worker
  template:
    metadata:
      labels:
        app.kubernetes.io/name: askrelay
        app.kubernetes.io/component: push-worker
    spec:
      containers:
        - name: askrelay
          image: askrelay
          args: [push-worker, --host, 0.0.0.0]
          resources:
            requests: {cpu: 50m, memory: 128Mi}
            limits: {memory: 256Mi}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: askrelay
              app.kubernetes.io/component: push-worker
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: askrelay
              app.kubernetes.io/component: push-worker
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: push-worker
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: askrelay
      app.kubernetes.io/component: push-worker
