//! Ingresses and Gateways. Any controller may serve them, so no key of a certificate is claimed.

use super::{Place, Reference, reference::is_unset};

const NGINX_AUTH_SECRET: &str = "nginx.ingress.kubernetes.io/auth-secret";
const NGINX_AUTH_SECRET_TYPE: &str = "nginx.ingress.kubernetes.io/auth-secret-type";
const NGINX_AUTH_TYPE: &str = "nginx.ingress.kubernetes.io/auth-type";
const NGINX_CERTIFICATES: [&str; 2] =
    ["nginx.ingress.kubernetes.io/auth-tls-secret", "nginx.ingress.kubernetes.io/proxy-ssl-secret"];

/// Kubernetes' `IngressTLS`, and kubernetes/ingress-nginx, `internal/ingress/annotations/`.
pub fn ingress(object: &Place) -> Vec<Reference> {
    let hosts = object.at("spec.tls").entries();
    let tls = hosts.iter().filter_map(|host| host.field("secretName").secret_name());
    let annotations = object.at("metadata.annotations");
    let certificates = NGINX_CERTIFICATES.map(|key| qualified_name(&annotations.field(key)));
    tls.chain(nginx_passwords(&annotations)).chain(certificates.into_iter().flatten()).collect()
}

fn nginx_passwords(annotations: &Place) -> Option<Reference> {
    if is_unset(&annotations.value[NGINX_AUTH_TYPE]) {
        return None;
    }
    let reference = qualified_name(&annotations.field(NGINX_AUTH_SECRET))?;
    let format = &annotations.value[NGINX_AUTH_SECRET_TYPE];
    let is_one_file = is_unset(format) || format == "auth-file";
    Some(if is_one_file { reference.with_keys(&["auth"]) } else { reference })
}

/// Reads `NAME` or `NAMESPACE/NAME`.
fn qualified_name(place: &Place) -> Option<Reference> {
    let text = place.value.as_str()?;
    let (namespace, name) = text.split_once('/').unwrap_or(("", text));
    Some(Reference::new(name, &place.path)?.in_namespace(&namespace.into()))
}

/// kubernetes-sigs/gateway-api, `config/crd/experimental/`.
pub fn gateway(object: &Place) -> Vec<Reference> {
    let listeners = object.at("spec.listeners").entries();
    let terminating = listeners.iter().filter(|one| one.value["tls"]["mode"] != "Passthrough");
    let served = terminating.flat_map(|listener| listener.at("tls.certificateRefs").entries());
    let own = served.chain([object.at("spec.tls.backend.clientCertificateRef")]);
    let authorities = object.at("spec.tls.frontend").search(&[], &|place| {
        // An authority has no default kind.
        certificate(place).filter(|_| place.value["kind"] == "Secret")
    });
    own.filter_map(|place| certificate(&place)).chain(authorities).collect()
}

fn certificate(place: &Place) -> Option<Reference> {
    let (group, kind) = (&place.value["group"], &place.value["kind"]);
    let is_secret = is_unset(group) && (is_unset(kind) || kind == "Secret");
    Some(place.selector().filter(|_| is_secret)?.in_namespace(&place.value["namespace"]))
}
