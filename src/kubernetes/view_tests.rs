//! The borrowed views read the same as k8s-openapi's types hold, on generated objects.

use std::collections::BTreeMap;

use k8s_openapi::{
    ByteString,
    api::{apps::v1 as apps, batch::v1 as batch, core::v1 as api},
    apimachinery::pkg::apis::meta::v1::{ObjectMeta, OwnerReference, Time},
};
use serde::Serialize;
use serde_json::{Value, json};

use super::{
    account::Account,
    pod::{Container, Metadata, Object, Spec},
    secret::Secret,
    secret_ref::SecretRef,
    stored::Stored,
    volume::Volume,
};
use crate::json::Lazy;

/// The generators below draw from the thread's own `fastrand`, which this seeds.
fn for_each_seed(test: fn()) {
    for seed in 0..300 {
        println!("seed {seed}");
        fastrand::seed(seed);
        test();
    }
}

#[test]
fn a_pod_is_read_as_it_was_written() {
    for_each_seed(|| {
        let phase = maybe(|| one_of(&["Pending", "Running", "Succeeded", "Failed"]));
        let is_finished = matches!(phase.as_deref(), Some("Succeeded" | "Failed"));
        let status = Some(api::PodStatus { phase, ..Default::default() });
        let pod = api::Pod { metadata: metadata(), spec: Some(spec()), status };
        let text = to_json(&pod);
        let view: Object = serde_json::from_str(&text).unwrap();
        compare_metadata(&view.metadata, &pod.metadata);
        compare_spec(&view.spec, pod.spec.as_ref().unwrap());
        assert_eq!(view.is_over(), is_finished || pod.metadata.deletion_timestamp.is_some());
    });
}

#[test]
fn a_template_is_read_as_it_was_written() {
    for_each_seed(|| {
        let (metadata, spec) = (metadata(), spec());
        let template =
            api::PodTemplateSpec { metadata: Some(metadata.clone()), spec: Some(spec.clone()) };
        let deployment = apps::DeploymentSpec { template: template.clone(), ..Default::default() };
        let job = batch::JobSpec { template, ..Default::default() };
        let job_template = batch::JobTemplateSpec { metadata: None, spec: Some(job) };
        let cron_job = batch::CronJobSpec { job_template, ..Default::default() };
        for text in [json!({"spec": deployment}), json!({"spec": cron_job})].iter().map(to_json) {
            let view: Object = serde_json::from_str(&text).unwrap();
            let owner = view.spec.job_template.as_deref().unwrap_or(&view);
            let template = owner.spec.template.as_ref().unwrap();
            compare_metadata(&template.metadata, &metadata);
            compare_spec(&template.spec, &spec);
        }
    });
}

#[test]
fn a_secret_is_read_as_it_was_written() {
    for_each_seed(|| {
        let entry = || (text(), ByteString(several(|| fastrand::u8(..))));
        let typed = api::Secret {
            metadata: metadata(),
            type_: maybe(|| one_of(&["Opaque", "kubernetes.io/dockerconfigjson", "a/b"])),
            data: maybe(|| several(entry).into_iter().collect()),
            immutable: maybe(fastrand::bool),
            string_data: None,
        };
        let (text, metadata) = (to_json(&typed), &typed.metadata);
        let stored = Stored::read(text.as_bytes(), "Secret", or_empty(&metadata.name)).unwrap();
        compare_metadata(&stored.metadata, metadata);
        let secret = Secret::of(&stored);
        assert_eq!(secret.r#type.as_deref(), typed.type_.as_deref().or(Some("Opaque")));
        let data =
            secret.keys().map(|key| (key.to_owned(), ByteString(secret.value(key).unwrap())));
        assert_eq!(data.collect::<BTreeMap<_, _>>(), typed.data.unwrap_or_default());
        assert_eq!(secret.labels, metadata.labels.clone().unwrap_or_default());
        assert_eq!(secret.annotations, metadata.annotations.clone().unwrap_or_default());
        assert_eq!(secret.created, time_text(&metadata.creation_timestamp));
        assert_eq!(secret.being_deleted, metadata.deletion_timestamp.is_some());
        for ((kind, name), owner) in pairs(&secret.owners, &metadata.owner_references) {
            assert_eq!((kind, name), (&owner.kind, &owner.name));
        }
    });
}

#[test]
fn an_account_is_read_as_it_was_written() {
    for_each_seed(|| {
        let typed = api::ServiceAccount {
            metadata: metadata(),
            image_pull_secrets: list(named),
            automount_service_account_token: maybe(fastrand::bool),
            secrets: list(|| api::ObjectReference { name: maybe(text), ..Default::default() }),
        };
        let (text, metadata) = (to_json(&typed), &typed.metadata);
        let stored = Stored::read(text.as_bytes(), "ServiceAccount", or_empty(&metadata.name));
        let account = Account::of(&stored.unwrap());
        for (name, reference) in pairs(&account.pull_secrets, &typed.image_pull_secrets) {
            assert_eq!(*name, reference.name);
            assert!(account.lists(name));
        }
        assert_eq!(account.automount, typed.automount_service_account_token);
        assert_eq!(account.labels, metadata.labels.clone().unwrap_or_default());
        assert_eq!(account.annotations, metadata.annotations.clone().unwrap_or_default());
    });
}

fn compare_metadata(view: &Metadata, typed: &ObjectMeta) {
    assert_eq!(&*view.name, or_empty(&typed.name));
    assert_eq!(&*view.generate_name, or_empty(&typed.generate_name));
    assert_eq!(&*view.namespace, or_empty(&typed.namespace));
    assert_eq!(&*view.resource_version, or_empty(&typed.resource_version));
    assert_eq!(*view.creation_timestamp, time_text(&typed.creation_timestamp));
    assert_eq!(*view.deletion_timestamp, time_text(&typed.deletion_timestamp));
    assert_eq!(view.labels.to_map(), typed.labels.clone().unwrap_or_default());
    assert_eq!(view.annotations.to_map(), typed.annotations.clone().unwrap_or_default());
    for (view, typed) in pairs(&view.owner_references, &typed.owner_references) {
        assert_eq!((&*view.kind, &*view.name), (&*typed.kind, &*typed.name));
    }
    let controller = all(&typed.owner_references).iter().find(|one| one.controller == Some(true));
    assert_eq!(view.controller().map(|one| &*one.name), controller.map(|one| &*one.name));
}

fn compare_spec(view: &Spec, typed: &api::PodSpec) {
    for (view, typed) in pairs(&view.containers, &Some(typed.containers.clone())) {
        compare_container(view, typed);
    }
    for (view, typed) in pairs(&view.init_containers, &typed.init_containers) {
        compare_container(view, typed);
    }
    for (view, typed) in pairs(&view.ephemeral_containers, &typed.ephemeral_containers) {
        assert_eq!((&*view.name, &*view.image), (&*typed.name, or_empty(&typed.image)));
    }
    for (view, typed) in pairs(&view.volumes, &typed.volumes) {
        compare_volume(view, typed);
    }
    for (view, typed) in pairs(&view.image_pull_secrets, &typed.image_pull_secrets) {
        assert_eq!(*view.name, typed.name);
    }
    assert_eq!(view.automount_service_account_token, typed.automount_service_account_token);
    assert_eq!(view.host_network.is_true(), typed.host_network == Some(true));
    assert_eq!(value(view.security_context), json!(typed.security_context));

    let names = [or_empty(&typed.service_account_name), or_empty(&typed.service_account)];
    let account = names.into_iter().find(|name| !name.is_empty());
    assert_eq!(view.account_name(), account.unwrap_or("default"));

    let is_mounted = |name: &&str| {
        typed.containers.iter().chain(all(&typed.init_containers)).any(|container| {
            all(&container.volume_mounts).iter().any(|mount| mount.name == *name)
                || all(&container.volume_devices).iter().any(|device| device.name == *name)
        })
    };
    let mounted = all(&typed.volumes).iter().map(|volume| &*volume.name).filter(is_mounted);
    let seen = view.mounted_volumes(|_| true).into_iter().map(|volume| &*volume.name);
    assert_eq!(seen.collect::<Vec<_>>(), mounted.collect::<Vec<_>>());
}

fn compare_container(view: &Container, typed: &api::Container) {
    assert_eq!(*view.name, typed.name);
    assert_eq!(&*view.image, or_empty(&typed.image));
    assert_eq!(&*view.image_pull_policy, or_empty(&typed.image_pull_policy));
    assert_eq!(value(view.command), json!(typed.command));
    assert_eq!(value(view.args), json!(typed.args));
    assert_eq!(value(view.security_context), json!(typed.security_context));
    for (view, typed) in pairs(&view.env, &typed.env) {
        assert_eq!((&*view.name, &*view.value), (&*typed.name, or_empty(&typed.value)));
        let secret = typed.value_from.as_ref().and_then(|source| source.secret_key_ref.as_ref());
        if let Some((view, typed)) = both(view.secret(), secret) {
            compare_reference(view, &typed.name, typed.optional, &None);
            assert_eq!(*view.key, typed.key);
        }
    }
    for (view, typed) in pairs(&view.env_from, &typed.env_from) {
        assert_eq!(&*view.prefix, or_empty(&typed.prefix));
        if let Some((view, typed)) = both(view.secret_ref.as_ref(), typed.secret_ref.as_ref()) {
            compare_reference(view, &typed.name, typed.optional, &None);
        }
    }
    for (view, typed) in pairs(&view.volume_mounts, &typed.volume_mounts) {
        assert_eq!((&*view.name, &*view.mount_path), (&*typed.name, &*typed.mount_path));
        assert_eq!(&*view.sub_path, or_empty(&typed.sub_path));
    }
}

fn compare_volume(view: &Volume, typed: &api::Volume) {
    assert_eq!(*view.name, typed.name);
    let mut mode = None;
    if let Some((view, typed)) = both(view.secret.as_ref(), typed.secret.as_ref()) {
        compare_reference(view, or_empty(&typed.secret_name), typed.optional, &typed.items);
        mode = typed.default_mode;
    }
    if let Some((_, typed)) = both(view.projected.as_ref(), typed.projected.as_ref()) {
        mode = typed.default_mode;
        for (view, typed) in pairs(view.sources(), &typed.sources) {
            if let Some((view, typed)) = both(view.secret.as_ref(), typed.secret.as_ref()) {
                compare_reference(view, &typed.name, typed.optional, &typed.items);
            }
            let token = typed.service_account_token.as_ref();
            if let Some((view, typed)) = both(view.service_account_token.as_ref(), token) {
                assert_eq!(*view.path, typed.path);
                assert_eq!(&*view.audience, or_empty(&typed.audience));
                assert_eq!(view.seconds(), typed.expiration_seconds.unwrap_or(3600));
            }
            assert_eq!(value(view.config_map), json!(typed.config_map));
            assert_eq!(value(view.downward_api), json!(typed.downward_api));
        }
    }
    assert_eq!(view.default_mode(), mode.map_or(0o644, i64::from));
    if let Some((view, typed)) = both(view.csi.as_ref(), typed.csi.as_ref()) {
        assert_eq!(*view.driver, typed.driver);
    }
    if let Some((view, typed)) = both(view.image.as_ref(), typed.image.as_ref()) {
        assert_eq!(&*view.reference, or_empty(&typed.reference));
        assert_eq!(&*view.pull_policy, or_empty(&typed.pull_policy));
    }
    assert_eq!(view.plugin_secret().map(|secret| &*secret.name), plugin_secret(typed));
    assert_eq!(view.is_an_empty_dir(), typed.empty_dir.is_some());
    let files = typed.config_map.as_ref().map_or(json!(typed.downward_api), |map| json!(map));
    assert_eq!(value(view.config_map_or_downward_api()), files);
}

fn plugin_secret(volume: &api::Volume) -> Option<&str> {
    let reference = match volume {
        api::Volume { azure_file: Some(azure), .. } => return Some(&azure.secret_name),
        api::Volume { csi: Some(csi), .. } => &csi.node_publish_secret_ref,
        api::Volume { flex_volume: Some(flex), .. } => &flex.secret_ref,
        api::Volume { iscsi: Some(iscsi), .. }
            if [iscsi.chap_auth_discovery, iscsi.chap_auth_session].contains(&Some(true)) =>
        {
            &iscsi.secret_ref
        }
        _ => &None,
    };
    reference.as_ref().map(|reference| &*reference.name)
}

fn compare_reference(
    view: &SecretRef,
    name: &str,
    optional: Option<bool>,
    items: &Option<Vec<api::KeyToPath>>,
) {
    assert_eq!((&*view.name, view.optional), (name, optional == Some(true)));
    for (view, typed) in pairs(&view.items, items) {
        assert_eq!((&*view.key, &*view.path), (&*typed.key, &*typed.path));
        assert_eq!(view.mode.integer(), typed.mode.map(i64::from));
    }
}

/// Asserts that the lists are equally long, and pairs their entries.
#[track_caller]
fn pairs<'a, V, T>(views: &'a [V], typed: &'a Option<Vec<T>>) -> Vec<(&'a V, &'a T)> {
    assert_eq!(views.len(), all(typed).len());
    views.iter().zip(all(typed)).collect()
}

/// Asserts that both are present or neither is.
#[track_caller]
fn both<V, T>(view: Option<V>, typed: Option<T>) -> Option<(V, T)> {
    assert_eq!(view.is_some(), typed.is_some());
    view.zip(typed)
}

fn all<T>(list: &Option<Vec<T>>) -> &[T] {
    list.as_deref().unwrap_or_default()
}

fn or_empty(text: &Option<String>) -> &str {
    text.as_deref().unwrap_or_default()
}

fn time_text(time: &Option<Time>) -> String {
    json!(time).as_str().unwrap_or_default().to_owned()
}

fn value(lazy: Lazy) -> Value {
    lazy.read().unwrap_or_default()
}

fn to_json(object: &impl Serialize) -> String {
    serde_json::to_string(object).unwrap()
}

fn metadata() -> ObjectMeta {
    let map = || several(|| (text(), text())).into_iter().collect();
    let time = || {
        let text = format!("2026-01-{}T00:00:00Z", fastrand::u8(10..30));
        serde_json::from_value(json!(text)).unwrap()
    };
    ObjectMeta {
        name: maybe(text),
        generate_name: maybe(text),
        namespace: maybe(text),
        resource_version: maybe(text),
        creation_timestamp: maybe(time),
        deletion_timestamp: maybe(time),
        labels: maybe(map),
        annotations: maybe(map),
        owner_references: list(|| OwnerReference {
            kind: text(),
            name: text(),
            controller: maybe(fastrand::bool),
            ..Default::default()
        }),
        finalizers: list(text),
        ..Default::default()
    }
}

fn spec() -> api::PodSpec {
    api::PodSpec {
        containers: several(container),
        init_containers: list(container),
        ephemeral_containers: list(|| api::EphemeralContainer {
            name: text(),
            image: maybe(text),
            ..Default::default()
        }),
        volumes: list(volume),
        image_pull_secrets: list(named),
        automount_service_account_token: maybe(fastrand::bool),
        service_account_name: maybe(text),
        service_account: maybe(text),
        host_network: maybe(fastrand::bool),
        security_context: maybe(|| api::PodSecurityContext {
            fs_group: maybe(|| fastrand::i64(0..)),
            ..Default::default()
        }),
        node_name: maybe(text),
        ..Default::default()
    }
}

fn container() -> api::Container {
    let source = || api::EnvVarSource {
        secret_key_ref: maybe(|| api::SecretKeySelector {
            name: text(),
            key: text(),
            optional: maybe(fastrand::bool),
        }),
        config_map_key_ref: maybe(Default::default),
        ..Default::default()
    };
    api::Container {
        name: text(),
        image: maybe(text),
        image_pull_policy: maybe(text),
        command: list(text),
        args: list(text),
        env: list(|| api::EnvVar { name: text(), value: maybe(text), value_from: maybe(source) }),
        env_from: list(|| api::EnvFromSource {
            prefix: maybe(text),
            secret_ref: maybe(|| api::SecretEnvSource {
                name: text(),
                optional: maybe(fastrand::bool),
            }),
            config_map_ref: maybe(Default::default),
        }),
        volume_mounts: list(|| api::VolumeMount {
            name: text(),
            mount_path: text(),
            sub_path: maybe(text),
            sub_path_expr: maybe(text),
            ..Default::default()
        }),
        volume_devices: list(|| api::VolumeDevice { name: text(), device_path: text() }),
        security_context: maybe(|| api::SecurityContext {
            run_as_user: maybe(|| fastrand::i64(0..)),
            ..Default::default()
        }),
        working_dir: maybe(text),
        ..Default::default()
    }
}

/// As the API server demands, it has exactly one source.
fn volume() -> api::Volume {
    let mut volume = api::Volume { name: text(), ..Default::default() };
    match fastrand::u8(..13) {
        0 | 1 => {
            volume.secret = Some(api::SecretVolumeSource {
                secret_name: maybe(text),
                default_mode: maybe(mode),
                items: list(item),
                optional: maybe(fastrand::bool),
            });
        }
        2 | 3 => {
            let (default_mode, sources) = (maybe(mode), list(projection));
            volume.projected = Some(api::ProjectedVolumeSource { default_mode, sources });
        }
        4 => {
            volume.csi = Some(api::CSIVolumeSource {
                driver: text(),
                node_publish_secret_ref: maybe(named),
                ..Default::default()
            });
        }
        5 => {
            volume.flex_volume =
                Some(api::FlexVolumeSource { secret_ref: maybe(named), ..Default::default() });
        }
        6 => {
            volume.iscsi = Some(api::ISCSIVolumeSource {
                secret_ref: maybe(named),
                chap_auth_discovery: maybe(fastrand::bool),
                chap_auth_session: maybe(fastrand::bool),
                ..Default::default()
            });
        }
        7 => {
            volume.azure_file =
                Some(api::AzureFileVolumeSource { secret_name: text(), ..Default::default() });
        }
        8 => {
            volume.image =
                Some(api::ImageVolumeSource { reference: maybe(text), pull_policy: maybe(text) });
        }
        9 => volume.empty_dir = Some(Default::default()),
        10 => volume.config_map = Some(Default::default()),
        11 => volume.downward_api = Some(Default::default()),
        _ => volume.host_path = Some(Default::default()),
    }
    volume
}

fn projection() -> api::VolumeProjection {
    api::VolumeProjection {
        secret: maybe(|| api::SecretProjection {
            name: text(),
            items: list(item),
            optional: maybe(fastrand::bool),
        }),
        service_account_token: maybe(|| api::ServiceAccountTokenProjection {
            path: text(),
            audience: maybe(text),
            expiration_seconds: maybe(|| fastrand::i64(600..)),
        }),
        config_map: maybe(|| api::ConfigMapProjection { name: text(), ..Default::default() }),
        downward_api: maybe(Default::default),
        ..Default::default()
    }
}

fn item() -> api::KeyToPath {
    api::KeyToPath { key: text(), path: text(), mode: maybe(mode) }
}

fn mode() -> i32 {
    fastrand::i32(0..=0o777)
}

fn named() -> api::LocalObjectReference {
    api::LocalObjectReference { name: text() }
}

/// There are few, so that names meet. Some need escapes, which a view cannot borrow.
fn text() -> String {
    one_of(&["", "a", "b", "db-1", "/var/run", "null", "pässwörd 🔑", "\"quoted\\\"", "line\n\0"])
}

fn one_of(texts: &[&str]) -> String {
    texts[fastrand::usize(..texts.len())].to_owned()
}

fn maybe<T>(make: impl FnOnce() -> T) -> Option<T> {
    (fastrand::u8(..3) > 0).then(make)
}

fn several<T>(make: impl Fn() -> T) -> Vec<T> {
    (0..fastrand::u8(..4)).map(|_| make()).collect()
}

fn list<T>(make: impl Fn() -> T) -> Option<Vec<T>> {
    maybe(|| several(make))
}
