//! How each pod comes by its images.

use pod_credentials_policy::{InspectedImage, Kind};

use super::profile::{Pod, WorkloadProfile};
use crate::{
    evaluate::{
        cluster::Presence,
        credential_index::Realm,
        judge::Judge,
        registries::{Manifest, RegistryAnswer},
    },
    inventory::Key,
    report::Identity,
};

/// One image of one pod or template.
pub struct ImageUse<'a> {
    pub workload: &'a Identity,
    pub image: &'a InspectedImage,
    pub realm: Option<Realm>,
    pub supply: Supply,
    /// What the registry answers without credentials, if it was asked.
    pub anonymous: Option<RegistryAnswer>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Supply {
    RegistryCredential,
    /// The pod runs with no credentials, under the pull policy `Always`. So the registry gave it to the
    /// node.
    PulledUnaided,
    /// The pod runs with no credentials, and may have come from the node's cache.
    RunsUnaided,
    /// The pod runs with no credentials, but names a Secret that may have had them.
    LostSecret,
    /// The pod does not run, or one of its Secrets cannot be seen.
    Unknown,
}

/// Leaves out images that are public by default or never pulled, since they need no setting.
pub fn of<'a>(judge: &Judge, profile: &'a WorkloadProfile) -> Vec<ImageUse<'a>> {
    let namespace = &profile.identity.namespace;
    let exists = |name: &String| {
        matches!(
            judge.cluster.state_of(Key { kind: Kind::Secret, namespace, name }),
            Presence::Present(_)
        )
    };
    let mut image_uses = Vec::new();
    for pod @ Pod { runs, always_pulled, .. } in &profile.pods {
        let Some(needs) = pod.needs() else { continue };
        let has_its_secrets = needs.pull_secrets.iter().all(exists);
        for image in needs.images.iter().filter(|image| image.is_pulled && !image.is_public) {
            let supply = match (*runs, has_its_secrets) {
                _ if !image.credentials.is_empty() => Supply::RegistryCredential,
                (true, true) if always_pulled.contains(&image.name) => Supply::PulledUnaided,
                (true, true) => Supply::RunsUnaided,
                (true, false) if needs.knows_all_credentials => Supply::LostSecret,
                _ => Supply::Unknown,
            };
            image_uses.push(ImageUse {
                workload: profile.identity,
                image,
                realm: Realm::of(image),
                supply,
                anonymous: ask_anonymously(judge, image),
            });
        }
    }
    image_uses
}

fn ask_anonymously(judge: &Judge, image: &InspectedImage) -> Option<RegistryAnswer> {
    let answer = judge.registries?.ask(&Manifest::from(image), None);
    if let RegistryAnswer::Unknown(reason) = &answer {
        judge.cluster.note_error(format!("cannot ask the registry {}: {reason}", image.host));
    }
    Some(answer)
}
