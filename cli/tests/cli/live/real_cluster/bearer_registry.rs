//! A real registry that wants bearer tokens, with the test cluster's images.

use std::{
    fs,
    net::TcpStream,
    process::{Child, Stdio},
    time::{SystemTime, UNIX_EPOCH},
};

use base64::{
    Engine,
    prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD},
};
use ring::{
    rand::SystemRandom,
    signature::{ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair},
};
use rustls::pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject};
use serde_json::{Value, json};

use super::{folder, inside, wait_for};
use crate::live::servers::{
    http::{IDENTITY, Request, Response, Server},
    registry::realm_of,
};

pub const HOST: &str = "registry.example.com:5443";
/// That of the cluster's other registries too.
pub const PULLER: &str = "puller:s3cret";
/// It may pull what is under `team/`, and like anyone what is under `library/`.
pub const LIMITED: &str = "limited:s3cret-too";

pub struct BearerRegistry(Child);

impl BearerRegistry {
    pub fn start() -> Self {
        let [certificate, key, signer, config] =
            ["tls.crt", "tls.key", "signer.crt", "bearer.yml"].map(|name| folder().join(name));
        let tokens = Server::tls_as(
            CertificateDer::from_pem_file(&certificate).unwrap(),
            PrivateKeyDer::from_pem_file(&key).unwrap(),
            grant,
        );
        let settings = json!({
            "version": "0.1",
            "storage": {"filesystem": {"rootdirectory": folder().join("registry")}},
            "http": {"addr": "127.0.0.1:5443", "tls": {"certificate": certificate, "key": key}},
            "auth": {"token": {
                "realm": realm_of(&tokens),
                "service": "test",
                "issuer": "test",
                "rootcertbundle": signer,
            }},
        });
        fs::write(&signer, IDENTITY.cert.pem()).unwrap();
        fs::write(&config, settings.to_string()).unwrap();
        let mut serve = inside("docker-registry", "serve");
        let log = fs::File::create(folder().join("bearer.log")).unwrap();
        let registry =
            BearerRegistry(serve.arg(config).stdout(Stdio::null()).stderr(log).spawn().unwrap());
        wait_for(|| TcpStream::connect(HOST).map_err(|error| error.to_string()));
        registry
    }
}

impl Drop for BearerRegistry {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// containerd posts its credentials in a form, and `podcreds` sends it in a header.
fn grant(request: &Request) -> Response {
    let posted = request.parameter("username").zip(request.parameter("password"));
    let credential =
        posted.map(|(user, password)| format!("{user}:{password}")).or(request.credential());
    let prefixes: &[&str] = match credential.as_deref() {
        None => &["library/"],
        Some(LIMITED) => &["library/", "team/"],
        Some(PULLER) => &[""],
        Some(_) => return Response::empty(401),
    };
    let repository = request.parameter("scope").and_then(|scope| scope.split(':').nth(1));
    let allowed = repository.filter(|name| prefixes.iter().any(|prefix| name.starts_with(prefix)));
    let access =
        allowed.map(|name| json!({"type": "repository", "name": name, "actions": ["pull"]}));
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs();
    let token =
        sign(&json!({"iss": "test", "aud": "test", "exp": now + 300, "access": access.as_slice()}));
    Response::json(200, &json!({"token": token, "access_token": token}))
}

fn sign(claims: &Value) -> String {
    let header =
        json!({"typ": "JWT", "alg": "ES256", "x5c": [BASE64_STANDARD.encode(IDENTITY.cert.der())]});
    let signed =
        [&header, claims].map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
    let (random, key) = (SystemRandom::new(), IDENTITY.signing_key.serialize_der());
    let key = EcdsaKeyPair::from_pkcs8(&ECDSA_P256_SHA256_FIXED_SIGNING, &key, &random).unwrap();
    let signature = key.sign(&random, signed.as_bytes()).unwrap();
    format!("{signed}.{}", BASE64_URL_SAFE_NO_PAD.encode(signature))
}
