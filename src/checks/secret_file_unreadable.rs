use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    check::{Check, Find, Topic},
    check_id::CheckId,
    defect::Defect,
    ecosystem::openshift,
    facts::{Facts, pod::Stage, secret_files::SecretFile},
    impact::Impact,
    kubernetes::{
        pod::Container,
        user::PodUser,
        volume::{ROOT, Volume},
    },
    subject::Subject,
    words::Quoted,
};

pub const CHECK: Check = Check {
    topic: Topic::Secrets,
    summary: "The container's user may not read a mounted Secret's file.",
    symptom: "`CrashLoopBackOff` with \"permission denied\" for a file that exists.",
    cause: "A Secret's files belong to root and group 0. So a mode such as 0400 or 0640 shuts out \
        a non-root user, unless the pod has an `fsGroup`, as OpenShift gives it, or `defaultUser` \
        or an item's `user` (Kubernetes 1.37) makes it the owner. With no `runAsGroup` the group \
        may be 0, so 0640 is not reported. Projected tokens are exempt. In JSON, or without a \
        leading 0, a mode is decimal: 400 is 0620.",
    fix: "Set the pod's `securityContext.fsGroup`, or a mode such as 0444.",
    find: Find::InPod(find),
    ..Check::new(CheckId::SecretFileUnreadable, Impact::BreaksProgram)
};

fn find(facts: &Facts) -> Vec<Defect> {
    let mut defects = Vec::new();
    if !facts.mounts_a_secret() || !facts.spec().volumes.iter().any(Volume::restricts_a_secret) {
        return defects;
    }
    let pod = PodUser::of(facts.spec());
    let mut reported = FxHashSet::default();
    let (mut owners, mut closed) = (FxHashMap::default(), FxHashMap::default());
    for container in facts.spec().all_containers() {
        let Some(user) = pod.user_in(container) else { continue };
        for mount in container.volume_mounts.iter() {
            let volume = &*mount.name;
            let Some(owners) = owners.entry(volume).or_insert_with(|| facts.owners_in(volume))
            else {
                continue;
            };
            let user = user.among(owners);
            let files =
                closed.entry((volume, user)).or_insert_with(|| facts.closed_files(volume, user));
            if let Some(file) = files.as_ref().and_then(|files| files.first_under(mount))
                && reported.insert(volume)
            {
                defects.push(describe(container, &mount.name, &file));
            }
        }
    }
    if !defects.is_empty() && will_get_a_group(facts) {
        defects.clear();
    }
    defects
}

/// A Pod has its group by the time that it is judged.
fn will_get_a_group(facts: &Facts) -> bool {
    facts.pod.stage == Stage::Template
        && (openshift::is_meant_for_it(facts.pod.object)
            || facts.account().is_some_and(openshift::keeps))
}

fn describe(container: &Container, volume: &str, file: &SecretFile) -> Defect {
    let owner = if file.owner == ROOT { "root".to_owned() } else { format!("user {}", file.owner) };
    let problem = format!(
        "Container {} runs as a non-root user, who cannot read Secret {} in volume {}: it belongs \
         to {owner}, with mode {:04o}.",
        Quoted(&container.name),
        Quoted(file.secret),
        Quoted(volume),
        file.mode
    );
    Defect::new(
        Subject::volume(volume),
        problem,
        "Set the pod's securityContext.fsGroup, or the mode 0444.",
    )
}
