# A tag such as v1.2.3 publishes the image. The repository sets:
#   variables  IMAGE (its full name, without a tag), REGISTRY (empty for Docker's default), REGISTRY_USER
#   secret     REGISTRY_PASSWORD (with none, the workflow's own token, which suits GitHub's registry)
name: Release

on:
  push:
    tags: ["v*.*.*"]

permissions:
  contents: read

jobs:
  checks:
    uses: ./.github/workflows/ci.yml

  image:
    needs: checks
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v5
      - name: The tag is the package's version
        run: grep -xF "__version__ = \"${GITHUB_REF_NAME#v}\"" services/core/askrelay_core/__init__.py
      - uses: docker/setup-qemu-action@v3
      - uses: docker/setup-buildx-action@v3
      - uses: docker/login-action@v3
        with:
          registry: ${{ vars.REGISTRY }}
          username: ${{ vars.REGISTRY_USER || github.actor }}
          password: ${{ secrets.REGISTRY_PASSWORD || github.token }}
      - id: names
        uses: docker/metadata-action@v5
        with:
          images: ${{ vars.IMAGE || github.repository }}
          tags: |
            type=semver,pattern={{version}}
            type=semver,pattern={{major}}.{{minor}}
      - uses: docker/build-push-action@v6
        with:
          context: .
          platforms: linux/amd64,linux/arm64
          push: true
          tags: ${{ steps.names.outputs.tags }}
          labels: ${{ steps.names.outputs.labels }}
          sbom: true
