# Each case is an input in namespace shop, and what it does for a pod that reads NAME/KEY or, with
# no key, pulls with NAME. Under `finds` stands the check that must fire. All of `makes` are silent.
- input: {apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: a}, spec: {data: [{secretKey: k}]}}
  makes: [a/k]
  finds: {a/other: secret-key-missing, b/k: secret-missing, a: pull-secret-unusable}
- input: {apiVersion: external-secrets.io/v1beta1, kind: ExternalSecret, metadata: {name: a}, spec: {target: {name: b}, dataFrom: [{}]}}
  makes: [b/any, b]
  finds: {a/k: secret-missing}
- input: {apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: a}, spec: {data: [{secretKey: k}], target: {template: {data: {t: x}}}}}
  makes: [a/t]
  finds: {a/k: secret-key-missing}
- input: {apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: a}, spec: {data: [{secretKey: k}], target: {template: {mergePolicy: Merge, data: {t: x}}}}}
  makes: [a/t, a/k]
- input: {apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: a}, spec: {data: [{secretKey: k}], target: {template: {templateFrom: [{}]}}}}
  makes: [a/any]
- input: {apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: a}, spec: {target: {template: {type: kubernetes.io/dockerconfigjson, data: {.dockerconfigjson: x}}}}}
  makes: [a]
- input: {apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: a}, spec: {target: {manifest: {apiVersion: v1, kind: ConfigMap}}}}
  finds: {a/k: secret-missing}
- input: {apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: a}, spec: {target: {creationPolicy: None}}}
  finds: {a/k: secret-missing}
- input: &merging {apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: a}, spec: {data: [{secretKey: k}], target: {creationPolicy: Merge}}}
  finds: {a/k: secret-missing}
- input: [*merging, {apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {own: x}}]
  makes: [a/k, a/own]
  finds: {a/other: secret-key-missing}
- input: &selecting {apiVersion: external-secrets.io/v1, kind: ClusterExternalSecret, metadata: {name: a}, spec: {externalSecretName: b, namespaceSelector: {matchLabels: {team: x}}}}
  makes: [b/k]
  finds: {a/k: secret-missing}
- input: [*selecting, {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {team: x}}}]
  makes: [b/k]
- input: [*selecting, {apiVersion: v1, kind: Namespace, metadata: {name: shop}}]
  finds: {b/k: secret-missing}
- input: {apiVersion: external-secrets.io/v1, kind: ClusterExternalSecret, metadata: {name: a}, spec: {namespaces: [other], namespaceSelectors: [{matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [shop]}]}]}}
  finds: {a/k: secret-missing}
- input: {apiVersion: external-secrets.io/v1, kind: ClusterExternalSecret, metadata: {name: a}, spec: {namespaces: [shop]}}
  makes: [a/k]
- input: {apiVersion: bitnami.com/v1alpha1, kind: SealedSecret, metadata: {name: a}, spec: {encryptedData: {k: AgAA}, template: {data: {t: x}}}}
  makes: [a/k, a/t]
  finds: {a/other: secret-key-missing, a: pull-secret-unusable}
- input: {apiVersion: bitnami.com/v1alpha1, kind: SealedSecret, metadata: {name: a, namespace: other}}
  finds: {a/k: secret-missing}
- input: {apiVersion: v1, kind: Secret, metadata: {name: a}, data: {k: "ENC[x]"}, sops: {}}
  makes: [a/k]
  finds: {a/other: secret-key-missing, a: pull-secret-unusable}
- input: {apiVersion: v1, kind: Secret, metadata: {name: a}, type: "ENC[x]", data: {.dockerconfigjson: "ENC[x]"}, sops: {}}
  makes: [a]
- input: {apiVersion: "ENC[x]", kind: "ENC[x]", metadata: {name: "ENC[x]"}, data: {k: "ENC[x]"}, sops: {}}
  makes: [any/k]
- input: {apiVersion: isindir.github.com/v1alpha3, kind: SopsSecret, metadata: {name: s}, spec: {secretTemplates: [{name: a, data: {k: x}}]}}
  makes: [a/k]
  finds: {a/other: secret-key-missing, s/k: secret-missing}
- input: {apiVersion: isindir.github.com/v1alpha3, kind: SopsSecret, metadata: {name: s}, spec: {secretTemplates: [{name: "ENC[x]"}]}}
  makes: [any/k]
- input: {apiVersion: secrets.hashicorp.com/v1beta1, kind: VaultStaticSecret, spec: {destination: {name: a, create: true}}}
  makes: [a/any]
  finds: {a: pull-secret-unusable}
- input: {apiVersion: secrets.hashicorp.com/v1beta1, kind: VaultDynamicSecret, spec: {destination: {name: a}}}
  finds: {a/k: secret-missing}
- input: {apiVersion: ricoberger.de/v1alpha1, kind: VaultSecret, metadata: {name: a}, spec: {type: kubernetes.io/dockerconfigjson}}
  makes: [a]
- input: {apiVersion: onepassword.com/v1, kind: OnePasswordItem, metadata: {name: a}}
  makes: [a/any]
  finds: {a: pull-secret-unusable}
- input: {apiVersion: apps/v1, kind: Deployment, metadata: {name: d, annotations: {operator.1password.io/item-name: a}}, spec: {template: {spec: {containers: [{name: c, image: nginx}]}}}}
  makes: [a/any]
- input: {apiVersion: secrets.doppler.com/v1alpha1, kind: DopplerSecret, metadata: {namespace: other}, spec: {managedSecret: {name: a, namespace: shop}}}
  makes: [a/any]
- input: {apiVersion: secrets.infisical.com/v1alpha1, kind: InfisicalSecret, spec: {managedSecretReference: {secretName: a}, managedKubeSecretReferences: [{secretName: b, secretNamespace: shop}], targets: [{kind: Secret, name: c}, {kind: ConfigMap, name: d}]}}
  makes: [a/k, b/k, c/k]
  finds: {d/k: secret-missing}
- input: {apiVersion: k8s.bitwarden.com/v1, kind: BitwardenSecret, spec: {secretName: a}}
  makes: [a/k]
- input: {apiVersion: spv.no/v2beta1, kind: AzureKeyVaultSecret, spec: {output: {secret: {name: a}}}}
  makes: [a/k]
- input: &class {apiVersion: secrets-store.csi.x-k8s.io/v1, kind: SecretProviderClass, metadata: {name: class}, spec: {secretObjects: [{secretName: a, type: Opaque, data: [{key: k}]}]}}
  finds: {a/k: secret-missing}
- input: [*class, {apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: nginx}], volumes: [{name: v, csi: {driver: secrets-store.csi.k8s.io, volumeAttributes: {secretProviderClass: class}}}]}}]
  makes: [a/k]
  finds: {a/other: secret-key-missing}
- input: {apiVersion: cert-manager.io/v1, kind: Certificate, spec: {secretName: a, keystores: {jks: {create: true}}, additionalOutputFormats: [{type: CombinedPEM}]}}
  makes: [a/tls.key, a/ca.crt, a/keystore.jks, a/tls-combined.pem]
  finds: {a/keystore.p12: secret-key-missing, a: pull-secret-unusable}
- input: {apiVersion: example.com/v1, kind: Certificate, spec: {secretName: a}}
  finds: {a/k: secret-missing}
- input: {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {annotations: {cert-manager.io/cluster-issuer: x}}, spec: {tls: [{secretName: a}]}}
  makes: [a/tls.crt]
- input: {apiVersion: networking.k8s.io/v1, kind: Ingress, spec: {tls: [{secretName: a}]}}
  finds: {a/tls.crt: secret-missing}
- input: {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {annotations: {cert-manager.io/issuer: x}}, spec: {listeners: [{tls: {certificateRefs: [{name: a}]}}]}}
  makes: [a/tls.crt]
- input: {apiVersion: trust.cert-manager.io/v1alpha1, kind: Bundle, metadata: {name: a}, spec: {target: {secret: {key: k}, additionalFormats: {jks: {key: j}}}}}
  makes: [a/k, a/j]
- input: {apiVersion: v1, kind: Service, metadata: {annotations: {service.alpha.openshift.io/serving-cert-secret-name: a}}}
  makes: [a/tls.crt]
  finds: {a/ca.crt: secret-key-missing}
- input: {apiVersion: v1, kind: Secret, metadata: {name: a, annotations: {secret-generator.v1.mittwald.de/autogenerate: k}}}
  makes: [a/k]
- input: {apiVersion: v1, kind: Secret, metadata: {name: a, namespace: other, annotations: {replicator.v1.mittwald.de/replicate-to: "x, sh[a-z]+"}}, stringData: {k: x}}
  makes: [a/k]
  finds: {a/other: secret-key-missing}
- input: {apiVersion: v1, kind: Secret, metadata: {name: a, namespace: other, annotations: {replicator.v1.mittwald.de/replicate-to: "sho,team-.*"}}}
  finds: {a/k: secret-missing}
- input: {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {namespace: other}, spec: {secretName: a, secretTemplate: {annotations: {reflector.v1.k8s.emberstack.com/reflection-allowed: "true", reflector.v1.k8s.emberstack.com/reflection-auto-enabled: "true"}}}}
  makes: [a/tls.crt]
- input: {apiVersion: v1, kind: Secret, metadata: {name: a, namespace: other, annotations: {reflector.v1.k8s.emberstack.com/reflection-allowed: "true"}}}
  finds: {a/k: secret-missing}
- input: {apiVersion: secretgenerator.mittwald.de/v1alpha1, kind: StringSecret, metadata: {name: a}}
  makes: [a/k]
- input: [{apiVersion: secretgen.k14s.io/v1alpha1, kind: Password, metadata: {name: a}}, {apiVersion: secretgen.carvel.dev/v1alpha1, kind: SecretImport, metadata: {name: b}}]
  makes: [a/k, b]
- input: {apiVersion: clustersecret.io/v1, kind: ClusterSecret, metadata: {name: a}, matchNamespace: ["sho*"]}
  makes: [a/k]
- input: {apiVersion: kyverno.io/v1, kind: ClusterPolicy, spec: {rules: [{generate: {kind: Secret, name: a, namespace: "{{x}}"}}, {generate: {kind: ConfigMap, name: b}}]}}
  makes: [a]
  finds: {b/k: secret-missing}
- input: {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: db}}
  makes: [db-app/uri, db-ca/ca.crt]
  finds: {db-app/url: secret-key-missing, db-superuser/password: secret-missing}
- input: {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: db}, spec: {enableSuperuserAccess: true, bootstrap: {initdb: {secret: {name: own}}}}}
  makes: [db-superuser/password]
  finds: {db-app/uri: secret-missing}
- input: {apiVersion: postgres-operator.crunchydata.com/v1beta1, kind: PostgresCluster, metadata: {name: db}, spec: {users: [{name: u}]}}
  makes: [db-pguser-u/uri]
  finds: {db-pguser-db/uri: secret-missing}
- input: {apiVersion: acid.zalan.do/v1, kind: postgresql, metadata: {name: db}}
  makes: [u.db.credentials.postgresql.acid.zalan.do/password]
  finds: {u.other.credentials.postgresql.acid.zalan.do/password: secret-missing}
- input: [{apiVersion: k8s.mariadb.com/v1alpha1, kind: MariaDB, metadata: {name: db}, spec: {passwordSecretKeyRef: {name: a, generate: true}, metrics: {passwordSecretKeyRef: {name: metrics}}}}, {apiVersion: k8s.mariadb.com/v1alpha1, kind: Connection, metadata: {name: c}}]
  makes: [db-root/password, a/k, c/dsn]
  finds: {metrics/k: secret-missing}
- input: {apiVersion: mongodbcommunity.mongodb.com/v1, kind: MongoDBCommunity, metadata: {name: db}, spec: {users: [{name: my_user}, {name: u, connectionStringSecretName: a}]}}
  makes: [db-admin-my-user/k, a/k]
- input: [{apiVersion: kafka.strimzi.io/v1beta2, kind: Kafka, metadata: {name: k}}, {apiVersion: kafka.strimzi.io/v1beta2, kind: KafkaUser, metadata: {name: u}, spec: {authentication: {type: scram-sha-512}}}]
  makes: [k-cluster-ca-cert/ca.crt, u/password]
  finds: {u/user.crt: secret-key-missing}
- input: {apiVersion: kafka.strimzi.io/v1beta2, kind: KafkaUser, metadata: {name: u}, spec: {authentication: {type: tls-external}}}
  finds: {u/user.crt: secret-missing}
- input: [{apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster, metadata: {name: a}}, {apiVersion: rabbitmq.com/v1beta1, kind: User, metadata: {name: b}}]
  makes: [a-default-user/password, b-user-credentials/password]
- input: [{apiVersion: elasticsearch.k8s.elastic.co/v1, kind: Elasticsearch, metadata: {name: a}}, {apiVersion: kibana.k8s.elastic.co/v1, kind: Kibana, metadata: {name: a}}, {apiVersion: apm.k8s.elastic.co/v1, kind: ApmServer, metadata: {name: a}}]
  makes: [a-es-elastic-user/elastic, a-kb-http-certs-public/ca.crt, a-apm-token/secret-token]
- input: [{apiVersion: grafana.integreatly.org/v1beta1, kind: Grafana, metadata: {name: a}}, {apiVersion: k8s.keycloak.org/v2alpha1, kind: Keycloak, metadata: {name: a}}]
  makes: [a-admin-credentials/k, a-initial-admin/password]
- input: [{apiVersion: objectbucket.io/v1alpha1, kind: ObjectBucketClaim, metadata: {name: a}}, {apiVersion: ceph.rook.io/v1, kind: CephObjectStoreUser, metadata: {name: u}, spec: {store: s}}]
  makes: [a/AWS_ACCESS_KEY_ID, rook-ceph-object-user-s-u/AccessKey]
- input: [{apiVersion: rds.aws.upbound.io/v1beta1, kind: Instance, spec: {writeConnectionSecretToRef: {name: a, namespace: shop}}}, {apiVersion: infra.contrib.fluxcd.io/v1alpha2, kind: Terraform, spec: {writeOutputsToSecret: {name: b}}}, {apiVersion: cloudcredential.openshift.io/v1, kind: CredentialsRequest, spec: {secretRef: {name: c, namespace: shop}}}]
  makes: [a/k, b/k, c/k]
- input: {apiVersion: storage.azure.com/v1api20230101, kind: StorageAccount, spec: {operatorSpec: {secrets: {key1: {name: a, key: k}}, secretExpressions: [{name: b, key: k}]}}}
  makes: [a/k, b/k]
- input: &export {apiVersion: services.k8s.aws/v1alpha1, kind: FieldExport, spec: {to: {kind: secret, name: a}}}
  finds: {a/k: secret-missing}
- input: [*export, {apiVersion: v1, kind: Secret, metadata: {name: a}}]
  makes: [a/k]
- input: {apiVersion: redhatcop.redhat.io/v1alpha1, kind: VaultSecret, spec: {output: {name: a, stringData: {k: x}}}}
  makes: [a/k]
  finds: {a/other: secret-key-missing}
- input: {apiVersion: kubernetes-client.io/v1, kind: ExternalSecret, metadata: {name: a}}
  makes: [a/k]
- input: {apiVersion: pgv2.percona.com/v2, kind: PerconaPGCluster, metadata: {name: db}, spec: {users: [{name: u}, {name: v, secretName: a}]}}
  makes: [db-pguser-u/uri, a/uri]
- input: {apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: a}, spec: {target: {template: {data: {"{{ .name }}": x}}}}}
  makes: [a/any]
- input: {apiVersion: v1, kind: Secret, metadata: {name: a, namespace: other, annotations: {replicator.v1.mittwald.de/replicate-to: shop}}, type: "ENC[x]", data: {.dockerconfigjson: "ENC[x]"}, sops: {}}
  makes: [a]
- input: {apiVersion: cert-manager.io/v1, kind: ClusterIssuer, metadata: {name: a, namespace: other}, spec: {acme: {privateKeySecretRef: {name: b}}}}
  makes: [b/tls.key]
  finds: {a/k: secret-missing}
