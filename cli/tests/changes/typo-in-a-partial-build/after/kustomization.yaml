resources:
- web.yaml
- https://example.invalid/crds.yaml
