- type: Exchange
  request: |
    !OciManifestDigest
    image: public.example.com/app:2.0
  response:
    type: Error
    message: 'Fail to interact with OCI registry: Registry error: url https://public.example.com/v2/app/manifests/2.0, envelope: OCI API errors: [OCI API error: manifest unknown]'
