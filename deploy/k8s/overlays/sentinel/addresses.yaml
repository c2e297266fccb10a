# A Service for each pod, so that its name always resolves, and to one address. A headless Service's record
# goes with its pod, and a Sentinel blocks on each failed look-up just when it should be failing over.
apiVersion: v1
kind: Service
metadata: {name: redis-0}
spec:
  selector: {statefulset.kubernetes.io/pod-name: redis-0}
  publishNotReadyAddresses: true
  ports: [{port: 6379}]
---
apiVersion: v1
kind: Service
metadata: {name: redis-1}
spec:
  selector: {statefulset.kubernetes.io/pod-name: redis-1}
  publishNotReadyAddresses: true
  ports: [{port: 6379}]
---
apiVersion: v1
kind: Service
metadata: {name: redis-2}
spec:
  selector: {statefulset.kubernetes.io/pod-name: redis-2}
  publishNotReadyAddresses: true
  ports: [{port: 6379}]
---
apiVersion: v1
kind: Service
metadata: {name: sentinel-0}
spec:
  selector: {statefulset.kubernetes.io/pod-name: sentinel-0}
  publishNotReadyAddresses: true
  ports: [{port: 26379}]
---
apiVersion: v1
kind: Service
metadata: {name: sentinel-1}
spec:
  selector: {statefulset.kubernetes.io/pod-name: sentinel-1}
  publishNotReadyAddresses: true
  ports: [{port: 26379}]
---
apiVersion: v1
kind: Service
metadata: {name: sentinel-2}
spec:
  selector: {statefulset.kubernetes.io/pod-name: sentinel-2}
  publishNotReadyAddresses: true
  ports: [{port: 26379}]
