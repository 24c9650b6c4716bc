# Operators, and objects that depend on another. ../controllers.yaml explains the form.
- input: &user {apiVersion: kafka.strimzi.io/v1, kind: KafkaUser, metadata: {name: u, labels: {strimzi.io/cluster: bus}}, spec: {authentication: {type: scram-sha-512}}}
  makes: [u/password, any-u/password]
  finds: {u/other: secret-key-missing, v/password: secret-missing}
- input: [*user, {apiVersion: kafka.strimzi.io/v1, kind: Kafka, metadata: {name: bus}, spec: {entityOperator: {userOperator: {secretPrefix: kafka-}}}}]
  makes: [kafka-u/password]
  finds: {u/password: secret-missing, any-u/password: secret-missing, kafka-u/other: secret-key-missing}
- input: [*user, {apiVersion: kafka.strimzi.io/v1, kind: Kafka, metadata: {name: bus, namespace: other}, spec: {entityOperator: {userOperator: {watchedNamespace: shop}}}}]
  makes: [u/password]
  finds: {any-u/password: secret-missing}
- input: [{apiVersion: access.strimzi.io/v1alpha1, kind: KafkaAccess, metadata: {name: a}}, {apiVersion: access.strimzi.io/v1alpha1, kind: KafkaAccess, metadata: {name: b}, spec: {secretName: c}}]
  makes: [a/bootstrapServers, c/bootstrapServers]
  finds: {b/k: secret-missing}
- input: &listeners {apiVersion: gateway.networking.k8s.io/v1, kind: ListenerSet, spec: {parentRef: {name: g}, listeners: [{tls: {certificateRefs: [{name: a}]}}]}}
  makes: [a/tls.crt]
- input: [*listeners, {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: g, annotations: {cert-manager.io/issuer: x}}}]
  makes: [a/tls.crt]
- input: [*listeners, {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: g}}]
  finds: {a/tls.crt: secret-missing}
- input: {apiVersion: cert-manager.io/v1, kind: Issuer, spec: {acme: {privateKeySecretRef: {name: a}}}}
  makes: [a/tls.key]
- input:
  - {apiVersion: postgresql.cnpg.io/v1, kind: DatabaseRole, metadata: {name: a}, spec: {clientCertificate: {}}}
  - {apiVersion: postgresql.cnpg.io/v1, kind: DatabaseRole, metadata: {name: b}, spec: {clientCertificate: {enabled: false}}}
  - {apiVersion: postgresql.cnpg.io/v1, kind: DatabaseRole, metadata: {name: c}}
  - {apiVersion: postgresql.cnpg.io/v1, kind: Pooler, spec: {cluster: {name: db}}}
  makes: [a-client-cert/tls.crt, db-pooler/tls.crt]
  finds: {b-client-cert/tls.crt: secret-missing, c-client-cert/tls.crt: secret-missing}
- input: {apiVersion: k8s.mariadb.com/v1alpha1, kind: MariaDB, metadata: {name: db}, spec: {username: u, primaryConnection: {secretName: a}, secondaryConnection: {}}}
  makes: [db-password/password, a/dsn, db-secondary/dsn, db-ca-bundle/ca.crt]
  finds: {db-primary/dsn: secret-missing, db/dsn: secret-missing}
- input: {apiVersion: k8s.mariadb.com/v1alpha1, kind: MariaDB, metadata: {name: db}, spec: {username: u, passwordSecretKeyRef: {name: a}, rootEmptyPassword: true, tls: {enabled: false}}}
  finds: {db-password/k: secret-missing, a/k: secret-missing, db-root/k: secret-missing, db-ca-bundle/k: secret-missing}
- input: {apiVersion: k8s.mariadb.com/v1alpha1, kind: MaxScale, metadata: {name: a}, spec: {connection: {}}}
  makes: [a-admin/password, a-connection/dsn]
  finds: {a-root/password: secret-missing}
- input: {apiVersion: mongodbcommunity.mongodb.com/v1, kind: MongoDBCommunity, metadata: {name: db}, spec: {users: [{name: CN=a.b, db: $external}, {name: a.b}]}}
  makes: [db-external-cn-a-b/k, db-admin-a.b/k]
- input: {apiVersion: acid.zalan.do/v1, kind: postgresql, metadata: {name: db, namespace: other}, spec: {users: {shop.u: []}}}
  makes: [shop.u.db.credentials.postgresql.acid.zalan.do/password]
- input: {apiVersion: acid.zalan.do/v1, kind: postgresql, metadata: {name: db, namespace: other}, spec: {users: {u: []}}}
  finds: {u.db.credentials.postgresql.acid.zalan.do/password: secret-missing}
- input: [{apiVersion: ceph.rook.io/v1, kind: CephCluster, metadata: {name: a}}, {apiVersion: ceph.rook.io/v1, kind: CephClient, metadata: {name: b}}]
  makes: [rook-ceph-mon/ceph-username, rook-ceph-client-b/k]
  finds: {rook-ceph-dashboard-password/password: secret-missing}
- input: {apiVersion: ceph.rook.io/v1, kind: CephCluster, metadata: {name: a, namespace: other}}
  finds: {rook-ceph-mon/ceph-username: secret-missing}
- input: {apiVersion: k8s.mariadb.com/v1alpha1, kind: ExternalMariaDB, metadata: {name: a}, spec: {connection: {secretName: b}}}
  makes: [b/k]
  finds: {a/k: secret-missing}
