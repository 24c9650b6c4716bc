# A line under `gives` is FIELD [NAMESPACE/]SECRET [KEY...] [(NEED)].
- about: certificates and annotations
  kinds: [Ingress]
  object:
    metadata:
      annotations:
        nginx.ingress.kubernetes.io/auth-type: basic
        nginx.ingress.kubernetes.io/auth-secret: users
        nginx.ingress.kubernetes.io/auth-tls-secret: edge/clients
    spec: {tls: [{hosts: [a]}, {secretName: site}]}
  gives:
  - spec.tls[1].secretName site
  - metadata.annotations["nginx.ingress.kubernetes.io/auth-secret"] users auth
  - metadata.annotations["nginx.ingress.kubernetes.io/auth-tls-secret"] edge/clients
- about: a map of users has any keys
  kinds: [Ingress]
  object:
    metadata:
      annotations:
        nginx.ingress.kubernetes.io/auth-type: basic
        nginx.ingress.kubernetes.io/auth-secret: users
        nginx.ingress.kubernetes.io/auth-secret-type: auth-map
  gives:
  - metadata.annotations["nginx.ingress.kubernetes.io/auth-secret"] users
- about: passwords are not read without a type
  kinds: [Ingress]
  object: {metadata: {annotations: {nginx.ingress.kubernetes.io/auth-secret: users}}}
  gives: []
- about: listeners, beside other kinds and one that passes TLS through
  kinds: [Gateway, ListenerSet]
  object:
    spec:
      listeners:
      - tls:
          certificateRefs:
          - {name: site}
          - {group: "", kind: Secret, name: wild, namespace: edge}
          - {kind: ConfigMap, name: map}
          - {group: example.com, kind: Secret, name: other}
      - tls: {mode: Passthrough, certificateRefs: [{name: unread}]}
  gives:
  - spec.listeners[0].tls.certificateRefs[0] site
  - spec.listeners[0].tls.certificateRefs[1] edge/wild
- about: mutual TLS
  kinds: [Gateway]
  object:
    spec:
      tls:
        backend: {clientCertificateRef: {name: client}}
        frontend:
          default: {validation: {caCertificateRefs: [{kind: Secret, name: ca}, {kind: ConfigMap, name: map}]}}
  gives:
  - spec.tls.backend.clientCertificateRef client
  - spec.tls.frontend.default.validation.caCertificateRefs[0] ca

- about: solvers, but not the account's key
  kinds: [Issuer]
  object:
    spec:
      acme:
        privateKeySecretRef: {name: account}
        externalAccountBinding: {keySecretRef: {name: eab, key: hmac}}
        solvers:
        - dns01: {cloudflare: {apiTokenSecretRef: {name: dns, key: api_token}}}
        - dns01: {route53: {auth: {kubernetes: {serviceAccountRef: {name: robot}}}}}
        - dns01:
            webhook:
              config: {privateKeySecretRef: {name: hook, key: pem}, configMapRef: {name: map, key: k}}
  gives:
  - spec.acme.externalAccountBinding.keySecretRef eab hmac
  - spec.acme.solvers[0].dns01.cloudflare.apiTokenSecretRef dns api_token
  - spec.acme.solvers[2].dns01.webhook.config.privateKeySecretRef */hook pem
- about: the other issuers, with their default keys
  kinds: [ClusterIssuer]
  object:
    spec:
      ca: {secretName: root}
      vault: {auth: {tokenSecretRef: {name: vault}}, caBundleSecretRef: {name: trust, key: bundle}}
      venafi: {tpp: {credentialsRef: {name: tpp}}}
  gives:
  - spec.ca.secretName */root tls.crt tls.key
  - spec.vault.auth.tokenSecretRef */vault token
  - spec.vault.caBundleSecretRef */trust bundle
  - spec.venafi.tpp.credentialsRef */tpp
- about: the password of a keystore that is made, but not the Secret that is written
  kinds: [Certificate]
  object:
    spec:
      secretName: written
      keystores:
        jks: {create: true, passwordSecretRef: {name: store, key: password}}
        pkcs12: {create: false, passwordSecretRef: {name: unread, key: password}}
  gives: [spec.keystores.jks.passwordSecretRef store password]

- about: credentials and certificates
  kinds: [GitRepository, OCIRepository, HelmRepository, Bucket, ImageRepository, Provider]
  object: {spec: {secretRef: {name: credentials}, certSecretRef: {name: ca}, ref: {name: main}}}
  gives: [spec.secretRef credentials, spec.certSecretRef ca]
- about: a token
  kinds: [Receiver]
  object: {spec: {secretRef: {name: hook}, resources: [{kind: GitRepository, name: app}]}}
  gives: [spec.secretRef hook token]
- about: all is read in its own namespace
  kinds: [Kustomization]
  object:
    spec:
      targetNamespace: apps
      decryption: {provider: sops, secretRef: {name: age}}
      kubeConfig: {secretRef: {name: remote}}
      postBuild:
        substituteFrom:
        - {kind: ConfigMap, name: map}
        - {kind: Secret, name: vars}
        - {kind: Secret, name: extra, optional: true}
  gives:
  - spec.decryption.secretRef age
  - spec.kubeConfig.secretRef remote
  - spec.postBuild.substituteFrom[1] vars
  - spec.postBuild.substituteFrom[2] extra (Optional)
- about: only the values are for the target namespace
  kinds: [HelmRelease]
  object:
    spec:
      targetNamespace: apps
      chart: {spec: {sourceRef: {name: charts, namespace: flux}, verify: {secretRef: {name: signers}}}}
      kubeConfig: {secretRef: {name: remote, key: config}}
      valuesFrom:
      - {kind: Secret, name: whole}
      - {kind: Secret, name: part, valuesKey: password, optional: true}
      - {kind: Secret, name: unsure, valuesKey: "${KEY}"}
      - {kind: ConfigMap, name: map}
      values: {existingSecret: db}
  gives:
  - spec.chart.spec.verify.secretRef flux/signers
  - spec.kubeConfig.secretRef remote config
  - spec.valuesFrom[0] whole values.yaml (BeforeTheChart)
  - spec.valuesFrom[1] part password (Optional)
  - spec.valuesFrom[2] unsure (BeforeTheChart)
  - spec.values.existingSecret apps/db
- about: the usual shapes
  kinds: [HelmRelease]
  object:
    spec:
      values:
        db: {existingSecret: db, existingSecretPasswordKey: password}
        cache: {existingSecretName: cache}
        smtpExistingSecret: mail
        admin: {existingSecret: {name: admin, key: password}}
        env: [{name: A, valueFrom: {secretKeyRef: {name: app, key: a, optional: true}}}]
        envFrom: [{secretRef: {name: all}}, {secretRef: {name: far, namespace: vault}}]
        imagePullSecrets: [one, {name: two}]
        agent: {namespaceOverride: agents, existingSecret: moved}
  gives:
  - spec.values.db.existingSecret db
  - spec.values.cache.existingSecretName cache
  - spec.values.smtpExistingSecret mail
  - spec.values.admin.existingSecret admin password
  - spec.values.env[0].valueFrom.secretKeyRef app a (Optional)
  - spec.values.envFrom[0].secretRef all
  - spec.values.envFrom[1].secretRef vault/far
  - spec.values.imagePullSecrets[0] one
  - spec.values.imagePullSecrets[1] two
  - spec.values.agent.existingSecret */moved
- about: the release's name in values
  kinds: [HelmRelease]
  object:
    metadata: {name: web}
    spec: {targetNamespace: shop, values: {existingSecret: "{{ .Release.Name }}-db"}}
  gives: [spec.values.existingSecret shop/shop-web-db]
- about: look-alikes in values
  kinds: [HelmRelease]
  object:
    spec:
      values:
        disabled: {enabled: false, auth: {existingSecret: unread}}
        unused: {existingSecret: {enabled: false, name: unread}}
        templates: [{existingSecret: "{{ .Release.Name }}"}, {existingSecret: "${APP}-db"}]
        switches: [{useExistingSecret: true}, {useExistingSecret: "false"}, {existingSecret: ""}]
        keys: {existingSecretKey: password, passwordKeyInExistingSecret: password}
        env: [{valueFrom: {configMapKeyRef: {name: map, key: k}}}]
        imagePullSecrets: [{name: made, username: u, password: p}]
        issuer: {privateKeySecretRef: {name: written}}
        extraObjects: [{apiVersion: example.com/v1, kind: Login, spec: {secretRef: {name: written}}}]
  gives: []
- about: the object replaces the text, and text that is no YAML is passed over
  kinds: [Application]
  object:
    spec:
      destination: {namespace: apps}
      sources:
      - helm: {values: "db:\n  existingSecret: text\n"}
      - helm: {values: "existingSecret: replaced", valuesObject: {existingSecret: object}}
      - helm: {values: "existingSecret: [a"}
      - helm: {namespace: other, valuesObject: {existingSecret: moved}}
  gives:
  - spec.sources[0].helm.values.db.existingSecret apps/text
  - spec.sources[1].helm.valuesObject.existingSecret apps/object
  - spec.sources[3].helm.valuesObject.existingSecret other/moved
- about: no destination
  kinds: [Application]
  object: {spec: {source: {helm: {valuesObject: {existingSecret: db}}}}}
  gives: [spec.source.helm.valuesObject.existingSecret */db]

- about: selectors of any name, beside ConfigMaps, accounts and headers
  kinds: [SecretStore]
  object:
    spec:
      provider:
        doppler: {auth: {secretRef: {dopplerToken: {name: doppler, key: token, namespace: unread}}}}
        vault:
          caProvider: {type: ConfigMap, name: map, key: ca}
          auth: {kubernetes: {serviceAccountRef: {name: robot}}}
        gcpsm: {auth: {workloadIdentityFederation: {credConfig: {name: map, key: json}}}}
        webhook:
          headers: {name: a, key: b}
          caProvider: {type: Secret, name: trust, key: ca}
          secrets: [{name: alias, secretRef: {name: hook, key: unread}}]
  gives:
  - spec.provider.doppler.auth.secretRef.dopplerToken doppler token
  - spec.provider.webhook.caProvider trust ca
  - spec.provider.webhook.secrets[0].secretRef hook
- about: with and without a namespace
  kinds: [ClusterSecretStore]
  object:
    spec:
      provider:
        azurekv: {authSecretRef: {clientId: {name: az, key: id, namespace: eso}, clientSecret: {name: az, key: pw}}}
  gives:
  - spec.provider.azurekv.authSecretRef.clientId eso/az id
  - spec.provider.azurekv.authSecretRef.clientSecret */az pw
- about: only the chosen method
  kinds: [VaultAuth]
  object: {spec: {method: appRole, appRole: {secretRef: role}, jwt: {secretRef: unread}}}
  gives: [spec.appRole.secretRef role id]
- about: credentials that other namespaces use
  kinds: [VaultAuth, VaultAuthGlobal]
  object: {spec: {allowedNamespaces: [apps], jwt: {secretRef: token}}}
  gives: [spec.jwt.secretRef */token jwt]
- about: the default credentials
  kinds: [HCPAuth]
  object: {metadata: {name: default}, spec: {servicePrincipal: {secretRef: hcp}}}
  gives: [spec.servicePrincipal.secretRef */hcp clientID clientSecret]
- about: an authority
  kinds: [VaultConnection]
  object: {spec: {caCertSecretRef: trust}}
  gives: [spec.caCertSecretRef trust ca.crt]

- about: endpoints, beside a ConfigMap, labels and an empty selector
  kinds: [ServiceMonitor]
  object:
    spec:
      selector: {matchLabels: {name: app, key: k}}
      endpoints:
      - bearerTokenSecret: {name: "", key: ""}
        tlsConfig: {ca: {configMap: {name: map, key: ca}}, cert: {secret: {name: client, key: crt}}}
        proxyConnectHeader: {Authorization: [{name: proxy, key: header}]}
  gives:
  - spec.endpoints[0].tlsConfig.cert.secret client crt
  - spec.endpoints[0].proxyConnectHeader.Authorization[0] proxy header
- about: an endpoint of pods
  kinds: [PodMonitor]
  object: {spec: {podMetricsEndpoints: [{authorization: {credentials: {name: scrape, key: token}}}]}}
  gives: ["spec.podMetricsEndpoints[0].authorization.credentials scrape token"]
- about: credentials at the top
  kinds: [Probe, ScrapeConfig]
  object: {spec: {basicAuth: {password: {name: scrape, key: pw, optional: true}}}}
  gives: [spec.basicAuth.password scrape pw (Optional)]
- about: receivers
  kinds: [AlertmanagerConfig]
  object:
    spec:
      receivers:
      - {name: chat, slackConfigs: [{apiURL: {name: slack, key: url}, username: bot}]}
  gives: ["spec.receivers[0].slackConfigs[0].apiURL slack url"]

- about: parameters, beside templates
  kinds: [StorageClass]
  object:
    parameters:
      csi.storage.k8s.io/provisioner-secret-name: admin
      csi.storage.k8s.io/provisioner-secret-namespace: ceph
      csi.storage.k8s.io/node-stage-secret-name: user
      csi.storage.k8s.io/node-stage-secret-namespace: ${pvc.namespace}
      csi.storage.k8s.io/node-publish-secret-name: ${pvc.name}
      csiControllerPublishSecretName: old
      csiControllerPublishSecretNamespace: ceph
      example.com/secret-name: remote
  gives:
  - parameters["csi.storage.k8s.io/provisioner-secret-name"] ceph/admin
  - parameters["csi.storage.k8s.io/node-stage-secret-name"] */user
  - parameters.csiControllerPublishSecretName ceph/old
- about: the snapshotter's credentials
  kinds: [VolumeSnapshotClass]
  object:
    parameters:
      csi.storage.k8s.io/snapshotter-secret-name: admin
      csi.storage.k8s.io/snapshotter-secret-namespace: ceph
  gives:
  - parameters["csi.storage.k8s.io/snapshotter-secret-name"] ceph/admin
- about: sources, beside a claim
  kinds: [PersistentVolume]
  object:
    spec:
      claimRef: {name: data, namespace: apps}
      csi: {nodeStageSecretRef: {name: smb, namespace: storage}}
      iscsi: {secretRef: {name: chap}}
      azureFile: {secretName: account, secretNamespace: storage}
  gives:
  - spec.csi.nodeStageSecretRef storage/smb
  - spec.iscsi.secretRef */chap
  - spec.azureFile.secretName storage/account
