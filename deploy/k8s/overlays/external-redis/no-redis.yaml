$patch: delete
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: redis, namespace: askrelay}
---
$patch: delete
apiVersion: v1
kind: Service
metadata: {name: redis, namespace: askrelay}
---
$patch: delete
apiVersion: v1
kind: ConfigMap
metadata: {name: redis, namespace: askrelay}
---
$patch: delete
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: store, namespace: askrelay}
