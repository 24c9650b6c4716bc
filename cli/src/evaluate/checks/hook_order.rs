use std::collections::BTreeSet;

use pod_credentials_policy::{Check, CheckId, Defect, Impact, Kind, Subject, Topic};

use super::Manifest;
use crate::{
    inventory::Origin,
    knowledge::timing::{Event, Hook, Tool, WAVE},
};

pub const CHECK: Check = Check {
    topic: Topic::CommandLine,
    summary: "A hook or workload needs a Secret or ServiceAccount that its own release creates \
        too late, or deletes too early.",
    symptom: "The first install, the first sync or the deletion times out, though upgrades work.",
    cause: "Helm and Argo CD wait for a `pre-install` or `PreSync` hook before they create any \
        ordinary resource, and delete those before a `post-delete` hook. A hook with the policy \
        `hook-succeeded` is gone once its phase has ended. Argo CD waits for a workload before it \
        starts the next sync wave. What another release makes, by its chart or its labels, may \
        come at any time.",
    cure: "Make that object such a hook too, with a lower `helm.sh/hook-weight` or sync wave, or \
        take away its delete policy.",
    ..Check::new(CheckId::HookOrder, Impact::BlocksStart)
};

/// Of the workloads that may create one Secret, so many are asked when they run.
const MOST_CREATORS: usize = 20;
/// Argo CD waits for these to be healthy (argoproj/gitops-engine, `pkg/health/health.go`).
const WITH_HEALTH: [&str; 6] =
    ["Deployment", "StatefulSet", "ReplicaSet", "DaemonSet", "Job", "Pod"];

/// Why an object is not there when it is needed.
enum Gap<'a> {
    /// The user is this hook, and runs at this event.
    CreatedAfter(&'a Hook, Event),
    DeletedBefore(&'a Hook),
    /// The object is this hook.
    DeletedOnSuccess(&'a Hook),
    /// It has the user's wave.
    InALaterWave(i64),
}

pub fn check(manifest: &Manifest) -> Vec<Defect> {
    let Manifest { workload, pod, context, .. } = manifest;
    let (user, cluster) = (&workload.origin, context.judge.cluster);
    let account = (pod.account != "default").then_some(&pod.account);
    let references = pod.references.iter().filter(|reference| !reference.optional);
    let secrets: BTreeSet<&String> = references.map(|reference| &reference.secret).collect();
    let may_need_a_login = pod.images.iter().any(|image| image.is_pulled && !image.is_public);
    let pull_secrets =
        pod.pull_secrets.iter().filter(|name| may_need_a_login && !secrets.contains(name));
    let needs = (account.into_iter().map(|name| (Kind::ServiceAccount, name, "cannot start")))
        .chain(secrets.iter().map(|name| (Kind::Secret, *name, "cannot start")))
        .chain(pull_secrets.map(|name| (Kind::Secret, name, "cannot pull a private image")));

    let defect = |(kind, name, effect): (Kind, &String, &str)| {
        let key = manifest.key(kind, name);
        let mut sources = cluster.input.objects.origins(key);
        if sources.is_empty() && kind == Kind::Secret {
            sources.extend(cluster.input.creators.get()?.of(key).take(MOST_CREATORS));
        }
        let gaps: Vec<Gap> =
            sources.iter().map(|source| gap(source, user, kind)).collect::<Option<_>>()?;
        let (source, gap) = (sources.first()?, gaps.first()?);
        let mut others = cluster.inventories().skip(1);
        if cluster.is_assumed(key) || others.any(|build| !build.objects.origins(key).is_empty()) {
            return None;
        }
        let subject =
            if kind == Kind::Secret { Subject::secret(name) } else { Subject::account(name) };
        let (problem, cure) = gap.in_words(&subject, source, effect);
        Some(Defect::new(subject, problem, cure))
    };
    needs.filter_map(defect).collect()
}

/// `source` is the object, or what makes it.
fn gap<'a>(source: &'a Origin, user: &'a Origin, kind: Kind) -> Option<Gap<'a>> {
    if !source.is_released_with(user) {
        return None;
    }
    // What a controller or a Job has made may outlive its maker.
    let is_the_object = source.identity.kind == kind.name();
    let deleted = source.timing.hook.as_ref().filter(|own| is_the_object && is_gone_for(own, user));
    let of_a_hook = || {
        let hook = user.timing.hook.as_ref().filter(|_| runs_to_its_end(user))?;
        hook.events.iter().find_map(|event| match (event, &source.timing.hook) {
            (Event::BeforeInstall, None) => Some(Gap::CreatedAfter(hook, *event)),
            (Event::AfterDeletion, None) if is_the_object && !source.timing.is_kept => {
                Some(Gap::DeletedBefore(hook))
            }
            (Event::BeforeInstall | Event::BeforeDeletion | Event::AfterDeletion, Some(own)) => {
                comes_after((source, own), (user, hook), *event)
                    .then_some(Gap::CreatedAfter(hook, *event))
            }
            _ => None,
        })
    };
    of_a_hook().or(deleted.map(Gap::DeletedOnSuccess)).or_else(|| later_wave(source, user))
}

/// Only such hooks are waited for.
fn runs_to_its_end(user: &Origin) -> bool {
    ["Job", "Pod"].contains(&user.identity.kind.as_str())
}

fn comes_after(
    (source, own): (&Origin, &Hook),
    (user, hook): (&Origin, &Hook),
    event: Event,
) -> bool {
    match own.events.first() {
        Some(first) if *first < event => false,
        Some(first) if *first == event => match hook.tool {
            // Of equal weights Helm takes the names in order, and only then the kinds.
            Tool::Helm => (own.weight, &source.identity.name) > (hook.weight, &user.identity.name),
            Tool::ArgoCd => own.weight > hook.weight,
        },
        _ => true,
    }
}

/// Helm deletes a hook when its phase ends, and Argo CD when the whole sync does.
fn is_gone_for(own: &Hook, user: &Origin) -> bool {
    let runs_beside_it = match (own.tool, &user.timing.hook) {
        (Tool::Helm, None) => false,
        (Tool::Helm, Some(hook)) => {
            hook.written_events.iter().all(|event| own.written_events.contains(event))
        }
        (Tool::ArgoCd, _) => runs_to_its_end(user),
    };
    own.is_deleted_on_success && !runs_beside_it
}

/// Waves order the objects of one application, which is one build or one folder.
fn later_wave<'a>(source: &Origin, user: &Origin) -> Option<Gap<'a>> {
    let is_synced = |origin: &Origin| {
        origin.timing.hook.as_ref().is_none_or(|hook| hook.events == [Event::Install])
    };
    let wave = user.timing.wave.unwrap_or(0);
    let is_later = source.timing.wave.unwrap_or(0) > wave
        && is_synced(source)
        && is_synced(user)
        && WITH_HEALTH.contains(&user.identity.kind.as_str())
        && source.place.application() == user.place.application();
    is_later.then_some(Gap::InALaterWave(wave))
}

impl Gap<'_> {
    /// The problem, and its cure.
    fn in_words(&self, subject: &Subject, source: &Origin, effect: &str) -> (String, String) {
        let source = format!("{} {:?}", source.identity.kind, source.identity.name);
        let make_it_a_hook = |hook: &Hook, event| {
            let (event, order) = (hook.tool.name_of(event), hook.tool.order_annotation());
            format!("Make {source} a {event} hook too, with a {order} below {}.", hook.weight)
        };
        match *self {
            Gap::CreatedAfter(hook, event) => (
                format!(
                    "This {} hook needs {subject}, which is created only after the hook has \
                     finished. It {effect}{}.",
                    hook.tool.name_of(event),
                    if event == Event::BeforeInstall { " on a first install" } else { "" }
                ),
                make_it_a_hook(hook, event),
            ),
            Gap::DeletedBefore(hook) => (
                format!(
                    "This {} hook needs {subject}, which is deleted before the hook runs. It {effect}.",
                    hook.tool.name_of(Event::AfterDeletion)
                ),
                make_it_a_hook(hook, Event::AfterDeletion),
            ),
            Gap::DeletedOnSuccess(Hook { tool, .. }) => (
                format!(
                    "The pod needs {subject}, a hook that its policy {} deletes again. After \
                     that it {effect}.",
                    tool.on_success()
                ),
                format!("Take {} out of the delete policy of {source}.", tool.on_success()),
            ),
            Gap::InALaterWave(wave) => (
                format!(
                    "The pod needs {subject}, which comes in a later sync wave. It {effect} on a \
                     first sync, and Argo CD waits for it."
                ),
                format!("Give {source} a {WAVE} of {wave} or less."),
            ),
        }
    }
}
