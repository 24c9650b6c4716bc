//! When Secrets and accounts last changed, and the pods that are older than that.

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use pod_credentials_policy::{Inspection, Usage};
use serde_json::Value;

use crate::{
    evaluate::cluster::{Cluster, Presence},
    inventory::{Key, Workload},
    json::{entries, text_at, texts, tree_at},
};

/// The kubelet renews the usual token within this time, and the new one is the new account's.
const TOKEN_LIFE: SignedDuration = SignedDuration::from_hours(1);

/// A pod as it is stored.
#[derive(Clone, Copy)]
pub struct LivePod<'a> {
    pub cluster: &'a Cluster,
    pub pod: &'a Workload,
    pub needs: &'a Inspection,
}

pub struct DeadToken {
    pub account_created: Timestamp,
    pub may_be_renewed: bool,
}

/// When an account was last written, or any of these keys of a Secret. No keys stand for all. A
/// writer's time also moves when it changes only a label.
pub fn last_change(cluster: &Cluster, object: Key, keys: &[String]) -> Option<Timestamp> {
    let metadata = field_of(cluster, object, "/metadata");
    let has_written_one = |writer: &&Value| {
        let mut written = texts(&writer["keys"]).peekable();
        keys.is_empty()
            || written.peek().is_none()
            || written.any(|key| keys.iter().any(|own| own == key))
    };
    let writers = entries(&metadata["managedFields"]).filter(has_written_one);
    writers
        .map(|writer| time_at(writer, "/time"))
        .chain([time_at(&metadata, "/creationTimestamp")])
        .max()?
}

pub fn is_immutable(cluster: &Cluster, secret: Key) -> bool {
    field_of(cluster, secret, "/immutable") == true
}

/// Null unless the object is there.
fn field_of(cluster: &Cluster, object: Key, pointer: &str) -> Value {
    match cluster.state_of(object) {
        Presence::Present(json) => tree_at(&json, pointer),
        _ => Value::Null,
    }
}

fn time_at(object: &Value, pointer: &str) -> Option<Timestamp> {
    text_at(object, pointer)?.parse().ok()
}

impl<'a> LivePod<'a> {
    /// The name of each container that runs, and when it started.
    pub fn running_containers(self) -> Vec<(String, Timestamp)> {
        let status = self.pod.at("/status");
        let lists = ["containerStatuses", "initContainerStatuses"];
        let started = |one: &Value| {
            Some((text_at(one, "/name")?.to_owned(), time_at(one, "/state/running/startedAt")?))
        };
        lists.iter().flat_map(|list| entries(&status[list])).filter_map(started).collect()
    }

    /// Each Secret that a running container read into variables before the keys that it reads last
    /// changed, with the time of that change.
    pub fn outdated_secrets(self, is_wanted: impl Fn(&str) -> bool) -> Vec<(&'a str, Timestamp)> {
        let running = self.running_containers();
        let variables = self
            .needs
            .references
            .iter()
            .filter(|one| matches!(one.usage, Usage::Env | Usage::EnvFrom));
        let outdated = variables.filter(|one| is_wanted(&one.secret)).filter_map(|reference| {
            let (_, started) = running.iter().find(|(name, _)| *name == reference.named_by.name)?;
            let changed =
                last_change(self.cluster, self.secret(&reference.secret), &reference.keys)?;
            (*started < changed).then_some((reference.secret.as_str(), changed))
        });
        let mut outdated: Vec<_> = outdated.collect();
        outdated.sort_unstable();
        outdated.dedup_by_key(|(name, _)| *name);
        outdated
    }

    /// Whether a container that runs has read the Secret into variables, as it is now.
    pub fn has_started_with(self, secret: &str) -> bool {
        let running = self.running_containers();
        let mut readers = self.needs.references.iter().filter(|one| one.secret == secret);
        readers.any(|reader| running.iter().any(|(name, _)| *name == reader.named_by.name))
            && self.outdated_secrets(|name| name == secret).is_empty()
    }

    /// A token holds its account's UID, so it dies with an account that is created again.
    pub fn dead_token(self) -> Option<DeadToken> {
        if !self.needs.finds_a_token {
            return None;
        }
        let account_created = time_at(&self.account("/metadata"), "/creationTimestamp")?;
        let may_be_renewed = Timestamp::now().duration_since(account_created) > TOKEN_LIFE;
        (self.created()? < account_created).then_some(DeadToken { account_created, may_be_renewed })
    }

    pub fn is_older_than_its_accounts_last_change(self) -> bool {
        let changed = last_change(self.cluster, self.account_key(), &[]);
        // A writer that removes its last field leaves no time behind. Only the order of writes shows it.
        let version = |version: Value| version.as_str()?.parse::<u64>().ok();
        let own_version = version(self.pod.at("/metadata/resourceVersion"));
        let accounts_version = version(self.account("/metadata/resourceVersion"));
        self.created().zip(changed).is_some_and(|(created, changed)| created < changed)
            || own_version.zip(accounts_version).is_some_and(|(own, accounts)| own < accounts)
    }

    fn created(self) -> Option<Timestamp> {
        time_at(&self.pod.at("/metadata"), "/creationTimestamp")
    }

    fn account(self, pointer: &str) -> Value {
        field_of(self.cluster, self.account_key(), pointer)
    }

    fn account_key(self) -> Key<'a> {
        Key::account(&self.pod.identity().namespace, &self.needs.account)
    }

    fn secret(self, name: &'a str) -> Key<'a> {
        Key::secret(&self.pod.identity().namespace, name)
    }
}
