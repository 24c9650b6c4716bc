//! What the input has that a cure can name.

use pod_credentials_policy::Kind;

use super::{CheckContext, Unapplied};
use crate::inventory::{Found, Key};

/// Shows that an absent object was meant to come from the input, and so is no hand-made one.
pub fn evidence(context: &CheckContext, absent: Key) -> Option<String> {
    let kind = absent.kind.name();
    let like = || {
        let like = context.unused_like(absent)?;
        Some(format!("The input has {kind} {like:?}, which nothing uses. Was that one meant?"))
    };
    let elsewhere = || {
        let other = context.judge.cluster.other_namespace(absent)?;
        let is_sure = !context.is_a_guess(other) && !context.is_a_guess(absent.namespace);
        is_sure.then(|| in_another_namespace(absent, other))
    };
    like().or_else(elsewhere)
}

/// The best that the input has to say of an absent object.
pub fn on_an_absence(context: &CheckContext, absent: Key) -> Option<String> {
    let cluster = context.judge.cluster;
    let of_a_token = cluster.absent_account_of(absent).map(|account| {
        format!(
            "Secret {:?} is in the input, but is deleted at once: it is a token of \
             ServiceAccount {account:?}, which does not exist.",
            absent.name
        )
    });
    of_a_token
        .or_else(|| unmounted_class(context, absent))
        .or_else(|| context.unapplied.iter().find_map(|build| unapplied(build, absent)))
        .or_else(|| evidence(context, absent))
        .or_else(|| Some(in_another_namespace(absent, cluster.other_namespace(absent)?)))
        .or_else(|| able_workload(context, absent))
}

fn in_another_namespace(Key { kind, name, .. }: Key, other: &str) -> String {
    format!("The input has {} {name:?} in namespace {other:?}, which is out of reach.", kind.name())
}

fn unmounted_class(context: &CheckContext, Key { kind, namespace, name }: Key) -> Option<String> {
    let mut builds = context.judge.cluster.inventories().filter(|_| kind == Kind::Secret);
    let class = builds.find_map(|build| build.provider_classes.that_lists(namespace, name))?;
    Some(format!(
        "SecretProviderClass {class:?} lists it, but never syncs it: no pod mounts that class."
    ))
}

fn unapplied(Unapplied { inventory, folder, is_unlisted }: &Unapplied, key: Key) -> Option<String> {
    let objects = &inventory.objects;
    if *is_unlisted {
        // A source often leaves its namespace to the kustomization.
        let elsewhere = objects.other_namespace(key).map(|namespace| Key { namespace, ..key });
        let origin = objects.origins(key).pop().or_else(|| objects.origins(elsewhere?).pop())?;
        return Some(format!(
            "{} is not applied: no kustomization lists that file.",
            origin.in_words()
        ));
    }
    let has_it = matches!(objects.find(key), Found::AsListed(_) | Found::Expected(_));
    let folder = folder.filter(|_| has_it)?.display();
    Some(format!("{folder} has it, but is taken to be for another cluster than this."))
}

fn able_workload(context: &CheckContext, secret: Key) -> Option<String> {
    let builds = context.judge.cluster.inventories().filter(|_| secret.kind == Kind::Secret);
    let maker =
        builds.filter_map(|build| build.creators.get()).find_map(|all| all.able_to_make(secret))?;
    Some(format!(
        "It is not in the input, though {} may create Secrets there. Use --assume if that makes \
         it, or --live.",
        maker.identity
    ))
}
