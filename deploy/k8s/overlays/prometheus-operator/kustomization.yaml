# The base, with a PodMonitor, the alert rules and the dashboard.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: askrelay

resources: [../../base]
components: [../../../prometheus]
