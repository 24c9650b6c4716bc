//! Credentials that are newer than the pod which holds them.

use k8s_openapi::{
    apimachinery::pkg::apis::meta::v1::ObjectMeta,
    jiff::{SignedDuration, Timestamp},
};
use pod_credentials_policy::{Inspection, Kind, Usage};
use serde::Deserialize;
use serde_json::Value;

use crate::{
    evaluate::cluster::{Cluster, Presence},
    inventory::Key,
    json::{entries, text_at},
};

/// The kubelet renews the usual token within this time, and the new one is the new account's.
const TOKEN_LIFE: SignedDuration = SignedDuration::from_hours(1);

/// A pod as it is stored.
#[derive(Clone, Copy)]
pub struct LivePod<'a> {
    pub cluster: &'a Cluster,
    pub namespace: &'a str,
    pub json: &'a Value,
    pub needs: &'a Inspection,
}

pub struct DeadToken {
    pub account_created: Timestamp,
    pub may_be_renewed: bool,
}

/// When a Secret's values or an account were last written. A writer's time also moves when it
/// changes only a label.
pub fn last_change(cluster: &Cluster, key: Key) -> Option<Timestamp> {
    let metadata = metadata(cluster, key)?;
    let writers = metadata.managed_fields.into_iter().flatten().filter_map(|writer| writer.time);
    writers.chain(metadata.creation_timestamp).map(|time| time.0).max()
}

fn metadata(cluster: &Cluster, key: Key) -> Option<ObjectMeta> {
    #[derive(Deserialize)]
    struct Object {
        metadata: ObjectMeta,
    }

    let Presence::Present(json) = cluster.state_of(key) else { return None };
    serde_json::from_str::<Object>(&json).ok().map(|object| object.metadata)
}

fn time_at(object: &Value, pointer: &str) -> Option<Timestamp> {
    text_at(object, pointer)?.parse().ok()
}

impl<'a> LivePod<'a> {
    /// Each Secret that a running container read into variables before it last changed, with the
    /// time of that change.
    pub fn outdated_secrets(self, is_wanted: impl Fn(&str) -> bool) -> Vec<(&'a str, Timestamp)> {
        let started = |container: &str| {
            let lists = ["containerStatuses", "initContainerStatuses"];
            let mut statuses = lists.iter().flat_map(|list| entries(&self.json["status"][list]));
            time_at(
                statuses.find(|status| status["name"] == container)?,
                "/state/running/startedAt",
            )
        };
        let variables = self
            .needs
            .references
            .iter()
            .filter(|one| matches!(one.usage, Usage::Env | Usage::EnvFrom));
        let outdated = variables.filter(|one| is_wanted(&one.secret)).filter_map(|reference| {
            let started = started(&reference.named_by.name)?;
            let changed = last_change(self.cluster, self.key(Kind::Secret, &reference.secret))?;
            (started < changed).then_some((reference.secret.as_str(), changed))
        });
        let mut outdated: Vec<_> = outdated.collect();
        outdated.sort_unstable();
        outdated.dedup();
        outdated
    }

    /// A token holds its account's UID, so it dies with an account that is made anew.
    pub fn dead_token(self) -> Option<DeadToken> {
        let created = self.created().filter(|_| self.needs.finds_a_token)?;
        let account_created = metadata(self.cluster, self.account())?.creation_timestamp?.0;
        let may_be_renewed = Timestamp::now().duration_since(account_created) > TOKEN_LIFE;
        (created < account_created).then_some(DeadToken { account_created, may_be_renewed })
    }

    pub fn is_older_than_its_accounts_last_change(self) -> bool {
        let changed = last_change(self.cluster, self.account());
        self.created().zip(changed).is_some_and(|(created, changed)| created < changed)
    }

    fn created(self) -> Option<Timestamp> {
        time_at(self.json, "/metadata/creationTimestamp")
    }

    fn account(self) -> Key<'a> {
        self.key(Kind::ServiceAccount, &self.needs.account)
    }

    fn key(self, kind: Kind, name: &'a str) -> Key<'a> {
        Key { kind, namespace: self.namespace, name }
    }
}
