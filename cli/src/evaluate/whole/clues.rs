//! What the input has that a cure can name.

use pod_credentials_policy::{InspectedImage, Kind};
use serde_json::json;

use super::{Surroundings, Unapplied, logins::Realm};
use crate::{
    evaluate::cluster::Presence,
    inventory::{Found, Key, unfilled},
};

/// So many Secrets of a part are tried for one image.
const MOST_LOGINS_TRIED: usize = 20;

/// A pull Secret of the namespace that the pod could name.
pub struct LoginAtHand {
    pub secret: String,
    /// Otherwise it cannot be read, and only its use by other pods speaks for it.
    pub is_seen: bool,
}

/// Shows that an absent object was meant to come from the input, and so is no hand-made one.
pub fn evidence(around: &Surroundings, absent: Key) -> Option<String> {
    let kind = absent.kind.name();
    let like = || {
        let like = around.unused_like(absent)?;
        Some(format!("The input has {kind} {like:?}, which nothing uses. Was that one meant?"))
    };
    let elsewhere = || {
        let other = around.judge.cluster.other_namespace(absent)?;
        let is_sure = !around.is_a_guess(other) && !around.is_a_guess(absent.namespace);
        is_sure.then(|| in_another_namespace(absent, other))
    };
    like().or_else(elsewhere)
}

/// The best that the input has to say of an absent object.
pub fn on_an_absence(around: &Surroundings, absent: Key) -> Option<String> {
    let cluster = around.judge.cluster;
    let of_a_token = cluster.absent_account_of(absent).map(|account| {
        format!(
            "Secret {:?} is in the input, but is deleted at once: it is a token of \
             ServiceAccount {account:?}, which does not exist.",
            absent.name
        )
    });
    of_a_token
        .or_else(|| unmounted_class(around, absent))
        .or_else(|| around.unapplied.iter().find_map(|part| unapplied(part, absent)))
        .or_else(|| evidence(around, absent))
        .or_else(|| Some(in_another_namespace(absent, cluster.other_namespace(absent)?)))
        .or_else(|| able_workload(around, absent))
}

fn in_another_namespace(Key { kind, name, .. }: Key, other: &str) -> String {
    format!("The input has {} {name:?} in namespace {other:?}, which is out of reach.", kind.name())
}

fn unmounted_class(around: &Surroundings, Key { kind, namespace, name }: Key) -> Option<String> {
    let mut parts = around.judge.cluster.inventories().filter(|_| kind == Kind::Secret);
    let class = parts.find_map(|part| part.provider_classes.that_lists(namespace, name))?;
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

fn able_workload(around: &Surroundings, secret: Key) -> Option<String> {
    let parts = around.judge.cluster.inventories().filter(|_| secret.kind == Kind::Secret);
    let maker =
        parts.filter_map(|part| part.creators.get()).find_map(|all| all.able_to_make(secret))?;
    Some(format!(
        "It is not in the input, though {} may create Secrets there. Use --assume if that makes \
         it, or --live.",
        maker.identity
    ))
}

pub fn login_at_hand(
    around: &Surroundings,
    namespace: &str,
    image: &InspectedImage,
) -> Option<LoginAtHand> {
    let realm = Realm::of(image)?;
    around.censuses.iter().find_map(|census| {
        let logins = census.logins(namespace);
        let listed = logins.listed_for(&realm).take(MOST_LOGINS_TRIED);
        let listed = listed.filter(|name| {
            !realm.is_an_owners() || !around.is_used(Key { kind: Kind::Secret, namespace, name })
        });
        let mut candidates = logins.in_use_for(&realm).take(MOST_LOGINS_TRIED).chain(listed);
        candidates
            .find_map(|name| try_login(around, Key { kind: Kind::Secret, namespace, name }, image))
    })
}

fn try_login(around: &Surroundings, secret: Key, image: &InspectedImage) -> Option<LoginAtHand> {
    let spec =
        json!({"imagePullSecrets": [{"name": secret.name}], "containers": [{"image": image.name}]});
    let pod = around.judge.inspect(secret.namespace, &json!({"spec": spec}))?;
    let is_seen = pod.images.iter().any(|image| !image.logins.is_empty());
    let is_expected = || matches!(around.judge.cluster.state_of(secret), Presence::Expected(_));
    (is_seen || (!pod.knows_all_logins && secret.name != unfilled::NAME && is_expected()))
        .then(|| LoginAtHand { secret: secret.name.to_owned(), is_seen })
}

impl LoginAtHand {
    /// Such as `Secret "regcred" has one`.
    pub fn in_words(&self) -> String {
        match self.is_seen {
            true => format!("Secret {:?} has one", self.secret),
            false => format!("other pods pull from there with Secret {:?}", self.secret),
        }
    }
}
