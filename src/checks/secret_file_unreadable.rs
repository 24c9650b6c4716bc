use std::collections::{BTreeMap, BTreeSet};

use crate::{
    check::{Check, Find, Topic},
    facts::{Facts, secret_files::SecretFile},
    finding::Finding,
    kubernetes::{pod::Container, user::PodUser, volume::Volume},
    subject::Subject,
    words::Quoted,
};

pub const CHECK: Check = Check {
    id: "secret-file-unreadable",
    topic: Topic::Secrets,
    summary: "The mode of a mounted Secret's file shuts out the container's user.",
    symptom: "\"permission denied\" for a file that is there.",
    cause: "A Secret's files belong to root and group 0. So a mode such as 0400 or 0640 shuts \
        out a non-root user, unless the pod has an `fsGroup`. With no `runAsGroup` the group may \
        be 0, so 0640 is not reported. Projected tokens are exempt. In JSON, or without a \
        leading 0, a mode is decimal: 400 is 0620.",
    cure: "Set the pod's `securityContext.fsGroup`, or a mode such as 0444.",
    find: Find::InPod(find),
    ..Check::PLAIN
};

fn find(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    if !facts.mounts_a_secret() || !facts.spec().volumes.iter().any(Volume::restricts_a_secret) {
        return findings;
    }
    let pod = PodUser::of(facts.spec());
    let (mut reported, mut closed) = (BTreeSet::new(), BTreeMap::new());
    for container in facts.spec().all_containers() {
        let Some(user) = pod.user_in(container) else { continue };
        for mount in container.volume_mounts.iter() {
            let volume = &*mount.name;
            let files =
                closed.entry((volume, user)).or_insert_with(|| facts.closed_files(volume, user));
            if let Some(file) = files.as_ref().and_then(|files| files.first_under(mount))
                && reported.insert(volume)
            {
                findings.push(describe(container, &mount.name, &file));
            }
        }
    }
    findings
}

fn describe(container: &Container, volume: &str, file: &SecretFile) -> Finding {
    let problem = format!(
        "Container {} runs as a non-root user, who cannot read Secret {} in volume {}: it belongs \
         to root, with mode {:04o}.",
        Quoted(&container.name),
        Quoted(file.secret),
        Quoted(volume),
        file.mode
    );
    Finding::new(
        Subject::volume(volume),
        problem,
        "Set the pod's securityContext.fsGroup, or the mode 0444.",
    )
}
