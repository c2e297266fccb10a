# Lets the push worker post tokens' callbacks to receivers in this cluster. A public HTTPS receiver on port 443 needs
# nothing from here. Any overlay may list this folder under `components`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources: [egress.yaml]
