//! All that can be looked up. A new kind of object is one more impl.

use std::any::Any;

use super::{
    answer::{Answer, Cause, Kind, Query},
    error_text,
    host::Host,
};
use crate::{
    kubernetes::{account::Account, is_object_name, secret::Secret, stored::Stored},
    subject::SubjectKind,
};

pub trait Lookable: Any + Sized {
    const KIND: SubjectKind;
    /// Whether the host may answer from a cache that can be passed by.
    const IS_CACHED: bool = false;

    fn ask(host: &dyn Host, namespace: &str, name: &str, cached: bool) -> Answer;

    /// `None` for a body that is not what was asked for.
    fn read(json: &[u8], name: &str) -> Option<Self>;

    /// `None` leaves it unknown.
    fn expected(_type: Option<String>, _keys: Option<Vec<String>>) -> Option<Self> {
        None
    }

    /// The host puts the name into a URL as it is, so `regcred?x=1` would find `regcred`.
    fn could_be_named(name: &str) -> bool {
        is_object_name(name)
    }
}

impl Lookable for Secret {
    const KIND: SubjectKind = SubjectKind::Secret;
    const IS_CACHED: bool = true;

    fn ask(host: &dyn Host, namespace: &str, name: &str, cached: bool) -> Answer {
        host.look_up(Query { kind: Kind::Secret, namespace, name, cached })
    }

    fn read(json: &[u8], name: &str) -> Option<Self> {
        Some(Secret::of(&Stored::read(json, "Secret", name)?))
    }

    fn expected(r#type: Option<String>, keys: Option<Vec<String>>) -> Option<Self> {
        Some(Secret::expected(r#type, keys))
    }
}

impl Lookable for Account {
    const KIND: SubjectKind = SubjectKind::ServiceAccount;
    const IS_CACHED: bool = true;

    fn ask(host: &dyn Host, namespace: &str, name: &str, cached: bool) -> Answer {
        host.look_up(Query { kind: Kind::ServiceAccount, namespace, name, cached })
    }

    fn read(json: &[u8], name: &str) -> Option<Self> {
        Some(Account::of(&Stored::read(json, "ServiceAccount", name)?))
    }
}

/// An image's manifest in its registry.
pub struct Manifest;

impl Lookable for Manifest {
    const KIND: SubjectKind = SubjectKind::Image;

    fn ask(host: &dyn Host, _namespace: &str, image: &str, _cached: bool) -> Answer {
        error_text::of_manifest(host.find_manifest(image))
    }

    fn read(_json: &[u8], _image: &str) -> Option<Self> {
        Some(Manifest)
    }

    fn could_be_named(_image: &str) -> bool {
        true
    }
}

pub struct Namespace {
    pub being_deleted: bool,
}

impl Lookable for Namespace {
    const KIND: SubjectKind = SubjectKind::Namespace;

    fn ask(host: &dyn Host, _namespace: &str, name: &str, _cached: bool) -> Answer {
        error_text::of_object(host.get_namespace(name), "Namespace", name)
    }

    fn read(json: &[u8], name: &str) -> Option<Self> {
        let metadata = Stored::read(json, "Namespace", name)?.metadata;
        Some(Namespace { being_deleted: !metadata.deletion_timestamp.is_empty() })
    }
}

/// The pods of the namespace. It is looked up by the name of the user that the server acts as.
pub struct PodList {
    pub json: String,
}

impl Lookable for PodList {
    const KIND: SubjectKind = SubjectKind::Pod;

    fn ask(host: &dyn Host, namespace: &str, user: &str, _cached: bool) -> Answer {
        // Without these rights, Kubewarden's list never returns.
        for verb in ["list", "watch"] {
            match host.may_read_pods(user, verb, namespace) {
                Ok(true) => {}
                Ok(false) => return Answer::Failed(Cause::Forbidden),
                Err(error) => return error_text::failure(&error),
            }
        }
        let list = host.list_pods(namespace, &fields_that_name_secrets());
        list.map_or_else(|error| error_text::failure(&error), Answer::Found)
    }

    fn read(json: &[u8], _user: &str) -> Option<Self> {
        Some(PodList { json: str::from_utf8(json).ok()?.to_owned() })
    }

    fn could_be_named(_user: &str) -> bool {
        true
    }
}

/// The server keeps every listed pod in memory for good, so it is asked for little.
fn fields_that_name_secrets() -> Vec<String> {
    const OF_A_CONTAINER: [&str; 8] = [
        "name",
        "image",
        "imagePullPolicy",
        "env.valueFrom.secretKeyRef",
        "envFrom.secretRef",
        "volumeMounts.name",
        "volumeMounts.subPath",
        "volumeDevices.name",
    ];
    const OF_A_VOLUME: [&str; 8] = [
        "name",
        "secret",
        "projected.sources.secret",
        "csi",
        "azureFile",
        "iscsi",
        "flexVolume",
        "image",
    ];
    let mut fields = vec!["status.phase".to_owned(), "spec.imagePullSecrets".to_owned()];
    for (list, of_each) in [
        ("containers", &OF_A_CONTAINER[..]),
        ("initContainers", &OF_A_CONTAINER),
        ("volumes", &OF_A_VOLUME),
    ] {
        fields.extend(of_each.iter().map(|field| ["spec.", list, ".", field].concat()));
    }
    fields
}
