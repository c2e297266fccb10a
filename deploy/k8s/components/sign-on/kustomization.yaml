# Lets the realtime service reach your identity provider (docs/sign-on.md). Any overlay may list this folder under
# `components`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources: [egress.yaml]
