//! Carrying out a plan on the pod's JSON.

use std::borrow::Cow;

use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::{
    Result,
    value::{RawValue, to_raw_value},
};

use super::{Plan, TokenEdit, pull_list::ListEdit};
use crate::{
    check_id::CheckId,
    json::Fields,
    kubernetes::{pod::Object, token::is_injected},
};

/// The annotation that says what was repaired.
pub const ANNOTATION: &str = "pod-credentials/repairs";
/// The API server's limit on the keys and values of all annotations together.
const MOST_ANNOTATION_BYTES: usize = 256 * 1024;

/// The checks whose repairs the annotation lists. Each of its lines starts with `[ID]`.
pub fn repairs_in(annotation: &str) -> impl Iterator<Item = CheckId> {
    annotation.lines().filter_map(|line| line.strip_prefix('[')?.split_once(']')?.0.parse().ok())
}

#[derive(Serialize)]
struct Named<'a> {
    name: &'a str,
}

impl Plan {
    /// `pod` is what was read from the object at `path` in `document`.
    pub fn apply<'a>(
        &self,
        document: &'a str,
        path: &[&'a str],
        pod: &Object,
        annotation: Option<&str>,
    ) -> Result<Box<RawValue>> {
        let mut root = Fields::open(document, &[path, &["spec"]].concat())?;
        let fields = path.iter().try_fold(&mut root, |outer, key| outer.inner(key))?;
        let spec = fields.inner("spec")?;
        if self.new_list().is_some() {
            edit_pull_secrets(spec, pod, &self.list)?;
        }
        match self.token {
            Some(TokenEdit::Mount { .. }) => {
                spec.set("automountServiceAccountToken", RawValue::TRUE.to_owned())
            }
            Some(TokenEdit::Remove { .. }) => {
                spec.set("automountServiceAccountToken", RawValue::FALSE.to_owned());
                remove_injected_volumes(spec, pod)?;
            }
            None => {}
        }
        if let Some(text) = annotation.filter(|text| has_room_for(pod, text)) {
            fields.inner("metadata")?.inner("annotations")?.set(ANNOTATION, to_raw_value(text)?);
        }
        to_raw_value(fields)
    }
}

fn edit_pull_secrets(spec: &mut Fields, pod: &Object, edit: &ListEdit) -> Result<()> {
    let keeps: Vec<bool> =
        pod.spec.image_pull_secrets.iter().map(|entry| !edit.drops(&entry.name)).collect();
    let mut entries = spec.kept_entries("imagePullSecrets", &keeps)?;
    for name in edit.added() {
        entries.push(Cow::Owned(to_raw_value(&Named { name })?));
    }
    spec.set_list("imagePullSecrets", &entries)
}

fn remove_injected_volumes(spec: &mut Fields, pod: &Object) -> Result<()> {
    let volumes = pod.spec.volumes.iter().filter(|volume| is_injected(volume));
    let injected: FxHashSet<&str> = volumes.map(|volume| &*volume.name).collect();
    if injected.is_empty() {
        return Ok(());
    }
    let keeps: Vec<bool> =
        pod.spec.volumes.iter().map(|volume| !injected.contains(&*volume.name)).collect();
    spec.set_list("volumes", &spec.kept_entries("volumes", &keeps)?)?;
    for (key, containers) in [
        ("initContainers", &pod.spec.init_containers),
        ("containers", &pod.spec.containers),
        ("ephemeralContainers", &pod.spec.ephemeral_containers),
    ] {
        let mut edited = Vec::new();
        for (text, container) in spec.entries(key)?.into_iter().zip(containers.iter()) {
            let keeps: Vec<bool> = container
                .volume_mounts
                .iter()
                .map(|mount| !injected.contains(&*mount.name))
                .collect();
            edited.push(if keeps.contains(&false) {
                let mut fields = Fields::open(text.get(), &[])?;
                fields.set_list("volumeMounts", &fields.kept_entries("volumeMounts", &keeps)?)?;
                Cow::Owned(to_raw_value(&fields)?)
            } else {
                Cow::Borrowed(text)
            });
        }
        if !edited.is_empty() {
            spec.set_list(key, &edited)?;
        }
    }
    Ok(())
}

/// A note must not be what gets the pod refused.
fn has_room_for(pod: &Object, annotation: &str) -> bool {
    let annotations = pod.metadata.annotations.0.iter();
    let used: usize = annotations.map(|(key, value)| key.len() + value.get().len()).sum();
    used + ANNOTATION.len() + annotation.len() <= MOST_ANNOTATION_BYTES
}
