//! All makers. Each row follows its project's own API types or documentation.

use super::{MakerObject, Promise, certificates, clouds, copies, databases, sops, stores};

const ANY: &str = "*";

pub struct Maker {
    group: &'static str,
    kinds: &'static [&'static str],
    pub secrets: fn(&MakerObject) -> Vec<Promise>,
}

impl Maker {
    pub fn is_for(&self, group: &str, kind: &str) -> bool {
        [group, ANY].contains(&self.group) && self.kinds.iter().any(|own| [kind, ANY].contains(own))
    }
}

const fn row(
    group: &'static str,
    kinds: &'static [&'static str],
    secrets: fn(&MakerObject) -> Vec<Promise>,
) -> Maker {
    Maker { group, kinds, secrets }
}

#[rustfmt::skip]
pub const MAKERS: &[Maker] = &[
    // Secret stores, and Secrets that are kept encrypted.
    row("external-secrets.io", &["ExternalSecret"], stores::external_secret),
    row("external-secrets.io", &["ClusterExternalSecret"], stores::cluster_external_secret),
    row("kubernetes-client.io", &["ExternalSecret"], |it| vec![it.namesake()]),
    row("bitnami.com", &["SealedSecret"], stores::sealed_secret),
    row("isindir.github.com", &["SopsSecret"], sops::operator),
    row("secrets.hashicorp.com", &["VaultStaticSecret", "VaultDynamicSecret", "VaultPKISecret", "HCPVaultSecretsApp"], stores::vault),
    row("ricoberger.de", &["VaultSecret"], |it| vec![it.namesake().of_type(it.text("/spec/type"))]),
    row("redhatcop.redhat.io", &["VaultSecret"], stores::vault_config),
    row("onepassword.com", &["OnePasswordItem"], |it| vec![it.namesake().of_type(it.text("/type"))]),
    row("apps", &["Deployment"], stores::one_password_annotation),
    row("secrets.doppler.com", &["DopplerSecret"], stores::doppler),
    row("secrets.infisical.com", &[ANY], stores::infisical),
    row("k8s.bitwarden.com", &["BitwardenSecret"], |it| it.named_at("/spec/secretName")),
    row("spv.no", &["AzureKeyVaultSecret"], |it| it.named_at("/spec/output/secret/name")),
    row("secrets-store.csi.x-k8s.io", &["SecretProviderClass"], stores::provider_class),

    // Certificates.
    row("cert-manager.io", &["Certificate"], certificates::certificate),
    row("networking.k8s.io", &["Ingress"], certificates::ingress),
    row("gateway.networking.k8s.io", &["Gateway", "ListenerSet"], certificates::gateway),
    row("trust.cert-manager.io", &["Bundle"], certificates::bundle),
    row("", &["Service"], certificates::openshift_serving),

    // Generators and copiers.
    row("", &["Secret"], copies::annotated_secret),
    row("secretgenerator.mittwald.de", &["StringSecret", "SSHKeyPair", "BasicAuth"], |it| vec![it.namesake()]),
    row("secretgen.k14s.io", &["Password", "Certificate", "RSAKey", "SSHKey"], |it| vec![it.namesake()]),
    row("secretgen.carvel.dev", &["SecretImport", "SecretTemplate"], |it| vec![it.namesake()]),
    row("clustersecret.io", &["ClusterSecret"], copies::cluster_secret),
    row("kyverno.io", &["ClusterPolicy", "Policy"], copies::kyverno),

    // Databases, brokers and storage.
    row("postgresql.cnpg.io", &["Cluster"], databases::cloud_native_pg),
    row("postgres-operator.crunchydata.com", &["PostgresCluster"], databases::crunchy),
    row("pgv2.percona.com", &["PerconaPGCluster"], databases::crunchy),
    row("acid.zalan.do", &["postgresql"], databases::zalando),
    row("k8s.mariadb.com", &["MariaDB", "MaxScale"], databases::mariadb),
    row("k8s.mariadb.com", &["Connection"], |it| vec![it.secret(it.text("/spec/secretName").unwrap_or(it.name))]),
    row("mongodbcommunity.mongodb.com", &["MongoDBCommunity"], databases::mongodb),
    row("kafka.strimzi.io", &["Kafka"], |it| it.suffixed(&["-cluster-ca", "-cluster-ca-cert", "-clients-ca", "-clients-ca-cert", "-cluster-operator-certs"])),
    row("kafka.strimzi.io", &["KafkaUser"], databases::kafka_user),
    row("rabbitmq.com", &["RabbitmqCluster"], |it| it.suffixed(&["-default-user"])),
    row("rabbitmq.com", &["User"], |it| it.suffixed(&["-user-credentials"])),
    row("elasticsearch.k8s.elastic.co", &["Elasticsearch"], |it| it.suffixed(&["-es-elastic-user", "-es-http-ca-internal", "-es-http-certs-internal", "-es-http-certs-public", "-es-transport-certs-public"])),
    row("kibana.k8s.elastic.co", &["Kibana"], |it| it.suffixed(&["-kb-http-certs-public"])),
    row("apm.k8s.elastic.co", &["ApmServer"], |it| it.suffixed(&["-apm-token", "-apm-http-certs-public"])),
    row("grafana.integreatly.org", &["Grafana"], |it| it.suffixed(&["-admin-credentials"])),
    row("k8s.keycloak.org", &["Keycloak"], |it| it.suffixed(&["-initial-admin"])),
    row("objectbucket.io", &["ObjectBucketClaim"], |it| vec![it.namesake()]),
    row("ceph.rook.io", &["CephObjectStoreUser"], databases::ceph_user),

    // Cloud resources. The first two have groups without number.
    row(ANY, &[ANY], clouds::crossplane),
    row(ANY, &[ANY], clouds::azure),
    row("services.k8s.aws", &["FieldExport"], clouds::field_export),
    row("infra.contrib.fluxcd.io", &["Terraform"], |it| it.named_at("/spec/writeOutputsToSecret/name")),
    row("cloudcredential.openshift.io", &["CredentialsRequest"], clouds::credentials_request),
];
