use std::collections::BTreeSet;

use pod_credentials_policy::{Check, CheckId, Defect, Kind, Subject, Topic};

use super::Manifest;
use crate::workloads::inventory::{Hook, HookTime, Key, Origin, Tool, Workload};

pub const CHECK: Check = Check {
    id: CheckId::HookOrder,
    topic: Topic::CommandLine,
    summary: "A chart's pre-install hook needs a Secret or ServiceAccount that the chart creates \
        later.",
    symptom: "The first `helm install` times out, though upgrades work.",
    cause: "Helm runs pre-install hooks, by their weight, before it creates any ordinary \
        resource. So does Argo CD with `PreSync` hooks, by their sync wave.",
    cure: "Make that object such a hook too, with a lower `helm.sh/hook-weight` or sync wave.",
    ..Check::PLAIN
};

pub fn check(manifest: &Manifest) -> Vec<Defect> {
    let Manifest { workload: Workload { origin, .. }, pod, cluster, .. } = manifest;
    // Only these are waited for.
    let is_awaited = ["Job", "Pod"].contains(&origin.identity.kind.as_str());
    let Some(hook) = origin.hook_at(HookTime::BeforeInstall).filter(|_| is_awaited) else {
        return Vec::new();
    };
    let account = (pod.account != "default").then_some(&pod.account);
    let references = pod.references.iter().filter(|reference| !reference.optional);
    let secrets: BTreeSet<&String> = references.map(|reference| &reference.secret).collect();
    let may_need_a_login = pod.images.iter().any(|image| image.is_pulled && !image.is_public);
    let pull_secrets =
        pod.pull_secrets.iter().filter(|name| may_need_a_login && !secrets.contains(name));
    let needs = (account.into_iter().map(|name| (Kind::ServiceAccount, name, "It cannot start")))
        .chain(secrets.iter().map(|name| (Kind::Secret, *name, "It cannot start")))
        .chain(pull_secrets.map(|name| (Kind::Secret, name, "It cannot pull a private image")));

    let defect = |(kind, name, effect): (Kind, &String, &str)| {
        let key = Key { kind, namespace: &origin.identity.namespace, name };
        let mut sources = cluster.objects.origins(key);
        if sources.is_empty() && kind == Kind::Secret {
            sources.extend(cluster.creators.of(key));
        }
        let is_late = |source: &&Origin| comes_later(source, origin, hook);
        let source =
            sources.first().filter(|_| sources.iter().all(is_late) && !cluster.is_assumed(key))?;
        let subject =
            if kind == Kind::Secret { Subject::secret(name) } else { Subject::account(name) };
        let (event, order) = match hook.tool {
            Tool::Helm => ("pre-install", "helm.sh/hook-weight"),
            Tool::ArgoCd => ("PreSync", "argocd.argoproj.io/sync-wave"),
        };
        let problem = format!(
            "This {event} hook needs {subject}, which is created only after the hook has finished. \
             {effect} on a first install."
        );
        let (source, weight) = (&source.identity, hook.weight);
        let cure = format!(
            "Make {} {:?} a {event} hook too, with a {order} below {weight}.",
            source.kind, source.name
        );
        Some(Defect::new(subject, problem, cure))
    };
    needs.filter_map(defect).collect()
}

fn comes_later(source: &Origin, user: &Origin, hook: Hook) -> bool {
    // What is not of the hook's chart may be applied before it.
    if source.chart() != user.chart() {
        return false;
    }
    let Some(own) = source.hook_at(HookTime::BeforeInstall) else { return true };
    match hook.tool {
        // Of equal weights Helm takes the names in order, and only then the kinds.
        Tool::Helm => (own.weight, &source.identity.name) > (hook.weight, &user.identity.name),
        Tool::ArgoCd => own.weight > hook.weight,
    }
}
