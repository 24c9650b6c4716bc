//! A request that writes or deletes a Secret, and what live pods and CronJobs would lose by it.

use std::{collections::BTreeSet, rc::Rc};

use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::{
    Facts,
    pod::{Images, Pod, Stage},
    pulls::{PullList, State},
};
use crate::{
    json::List,
    kubernetes::{
        pod::Object,
        secret::{Config, Secret},
        secret_use::{SecretUse, used_secrets},
    },
    lookup::{Lookup, Lookups, answer::Cause, listed::Listed},
    settings::for_pod::PodSettings,
};

pub struct SecretChange<'a> {
    pub name: &'a str,
    /// `None` if it is being created.
    pub old: Option<Rc<Secret>>,
    /// `None` if it is being deleted.
    pub new: Option<Rc<Secret>>,
    pub settings: &'a PodSettings<'a>,
    /// The user that the policy server acts as.
    pub server_user: &'a str,
    pub lookups: &'a Lookups<'a>,
}

/// What live pods and CronJobs need in order to start again, and would no longer find.
#[derive(Default)]
pub struct Losses {
    pub keys: BTreeSet<String>,
    /// A volume or a variable loses a key, or the whole Secret.
    pub stops_a_container: bool,
    /// The registries whose credentials go.
    pub credentials: BTreeSet<String>,
    /// Each as `KIND/NAME`.
    pub workloads: BTreeSet<String>,
}

#[derive(Deserialize)]
struct ObjectList<'a> {
    #[serde(borrow)]
    items: Option<List<Object<'a>>>,
}

impl SecretChange<'_> {
    /// No pod is listed for a change that takes nothing away, such as a rotation of values.
    pub fn losses(&self) -> Losses {
        let mut losses = Losses::default();
        let Some(old) = &self.old else { return losses };
        let takes_a_key =
            self.new.as_ref().is_none_or(|new| old.keys().any(|key| !new.has_key(key)));
        let takes_credentials = self.takes_credentials(old);
        if !takes_a_key && !takes_credentials {
            return losses;
        }
        let mut weigh = |pod: &Object, stage: Stage, kind: &str, name: &str| {
            let keys = self.lost_keys(pod, old);
            let credentials =
                if takes_credentials { self.lost_credentials(pod, stage, old) } else { Vec::new() };
            if (keys.is_some() || !credentials.is_empty()) && !pod.is_over() {
                losses.workloads.insert(format!("{kind}/{name}"));
                losses.stops_a_container |= keys.is_some();
                losses.keys.extend(keys.into_iter().flatten());
                losses.credentials.extend(credentials);
            }
        };
        // The first list of many pods can use up the time for look-ups, so the short list goes first.
        let [cron_jobs, pods] = [Listed::CronJobs, Listed::Pods].map(|listed| self.list(listed));
        // Whatever keeps the pods from being listed would only be said twice.
        let Some(pods) = self.objects_in(&pods, Listed::Pods) else { return Losses::default() };
        for pod in pods.iter() {
            let (kind, name) = pod.metadata.workload().unwrap_or(("Pod", &pod.metadata.name));
            weigh(pod, Stage::Stored, kind, name);
        }
        for cron_job in self.objects_in(&cron_jobs, Listed::CronJobs).unwrap_or_default().iter() {
            if let Some(template) = next_pod_of(cron_job) {
                weigh(template, Stage::Template, "CronJob", &cron_job.metadata.name);
            }
        }
        losses
    }

    fn list(&self, listed: Listed) -> Result<String, Cause> {
        String::from_utf8(self.lookups.list(listed, self.server_user)?).or(Err(Cause::Other))
    }

    /// `None` if they could not be listed, which is noted as a failure.
    fn objects_in<'list>(
        &self,
        list: &'list Result<String, Cause>,
        listed: Listed,
    ) -> Option<List<Object<'list>>> {
        let read = list.as_ref().ok().and_then(|json| serde_json::from_str(json).ok());
        let objects = read.and_then(|ObjectList { items }| items);
        if objects.is_none() {
            let cause = *list.as_ref().err().unwrap_or(&Cause::Other);
            self.lookups.note_failure(listed.kind(), self.server_user, cause);
        }
        objects
    }

    fn takes_credentials(&self, old: &Secret) -> bool {
        let registries = |secret: &Secret| -> FxHashSet<String> {
            let Config::Parsed(config) = secret.config() else { return FxHashSet::default() };
            config
                .credentials()
                .filter_map(|credential| Some(credential.key.as_ref()?.normalised()))
                .collect()
        };
        let kept = self.new.as_deref().map(registries).unwrap_or_default();
        registries(old).iter().any(|registry| !kept.contains(registry))
    }

    /// `None` if the pod's volumes and variables lose nothing. A deletion names no keys.
    fn lost_keys(&self, pod: &Object, old: &Secret) -> Option<Vec<String>> {
        let secrets = used_secrets(&pod.spec);
        let used = secrets.iter().find(|secret| secret.name == self.name)?;
        let Some(new) = &self.new else { return used.required().next().map(|_| Vec::new()) };
        let named = used.required().flat_map(SecretUse::keys).map(str::to_owned);
        let mut keys: Vec<String> = named.chain(used.keys_in_sub_paths(&pod.spec)).collect();
        keys.retain(|key| old.has_key(key) && !new.has_key(key));
        (!keys.is_empty()).then_some(keys)
    }

    fn lost_credentials(&self, pod: &Object, stage: Stage, old: &Rc<Secret>) -> Vec<String> {
        let inherits = stage == Stage::Template && pod.spec.image_pull_secrets.is_empty();
        let account = inherits.then(|| self.lookups.account(pod.spec.account_name()).found());
        let names: Vec<&str> = match &account {
            Some(Some(account)) if account.lists(self.name) => {
                account.pull_secrets.iter().map(String::as_str).collect()
            }
            _ => pod.spec.image_pull_secrets.iter().map(|entry| &*entry.name).collect(),
        };
        if !names.contains(&self.name) || pod.is_over() {
            return Vec::new();
        }
        let images = Images::of(&pod.spec, stage);
        let judged = Pod::new(self.lookups.namespace, pod, &images, stage);
        let facts = Facts::new(judged, self.settings, self.lookups);
        let pulls = &facts.pulls;
        let list_with = |version: Option<&Rc<Secret>>| -> PullList {
            let mut list =
                pulls.list_named(names.iter().copied().filter(|name| *name != self.name));
            let secret = version.map_or(Lookup::Missing, |secret| Lookup::Found(Rc::clone(secret)));
            list.push(Rc::new(pulls.read(self.name, secret)));
            list
        };
        let (before, after) = (list_with(Some(old)), list_with(self.new.as_ref()));
        let fails_every_pull =
            after.secrets.last().is_some_and(|new| matches!(new.state, State::Unparsable(_)));
        let is_lost = |image: &usize| match fails_every_pull {
            true => pulls.images[*image].is_pulled,
            false => {
                !after.is_partly_unknown && before.covers(*image) && !pulls.secures(&after, *image)
            }
        };
        let lost = (0..pulls.images.len()).filter(is_lost);
        lost.map(|image| pulls.images[image].name.host().to_owned()).collect()
    }
}

/// `None` if it is suspended or being deleted.
fn next_pod_of<'object, 'a>(cron_job: &'object Object<'a>) -> Option<&'object Object<'a>> {
    let will_run =
        !cron_job.spec.suspend.is_true() && cron_job.metadata.deletion_timestamp.is_empty();
    cron_job.spec.job_template.as_ref()?.spec.template.as_deref().filter(|_| will_run)
}
