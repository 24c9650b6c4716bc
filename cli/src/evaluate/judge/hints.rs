//! What the command line knows about a finding, and the policy cannot.

use anyhow::Result;
use pod_credentials_policy::{
    Cause, Check, CheckId, Finding, Kind, Standing, SubjectKind, Topic, api_server, is_object_name,
};
use serde_json::Value;

use crate::{
    evaluate::cluster::{Cluster, Presence},
    inventory::{Found, Key, Rbac, Workload},
    placeholder::Placeholder,
};

/// Their repair, or their cure, takes the pod's token away.
pub const TOKEN_TAKERS: [CheckId; 2] = [CheckId::TokenForbidden, CheckId::TokenAutomountIgnored];

pub struct Hints<'a> {
    pub cluster: &'a Cluster,
    pub rbac: &'a Rbac,
    pub workload: &'a Workload,
}

impl Hints<'_> {
    pub fn about(&self, finding: &Finding) -> Result<Option<String>> {
        let (check, subject) = (finding.check, finding.absent.as_ref().unwrap_or(&finding.subject));
        if TOKEN_TAKERS.contains(&check) {
            return Ok(self.binding(&self.workload.tree()?));
        } else if let Some(placeholder) = Placeholder::in_text(&subject.name) {
            return Ok(Some(placeholder.cure().to_owned()));
        }
        let kind = match subject.kind {
            SubjectKind::Secret => Kind::Secret,
            SubjectKind::ServiceAccount => Kind::ServiceAccount,
            _ => return Ok(None),
        };
        let key =
            Key { kind, namespace: &self.workload.origin.identity.namespace, name: &subject.name };
        let is_about_a_pull_secret =
            Check::of(check).is_some_and(|check| check.topic == Topic::PullSecrets);
        Ok(match self.cluster.state_of(key) {
            Presence::Missing if is_object_name(key.name) && !self.cluster.is_live() => {
                Some(absence(key, finding.standing == Standing::Late))
            }
            Presence::Unreadable(cause) if check == CheckId::LookupFailed => Some(match cause {
                Cause::Forbidden => "Here it is the kubeconfig's user who lacks that rule.".into(),
                _ => "Here it is podcreds that got no answer, and its error says why.".into(),
            }),
            Presence::Present(_)
                if let Some(lacking) = &finding.subject.key
                    && self.is_null(key, lacking) =>
            {
                Some(format!(
                    "{lacking:?} has no value in the manifest, so `kubectl apply` leaves it out: give it one, or \"\"."
                ))
            }
            Presence::Present(_) if is_about_a_pull_secret => self.unfilled(key),
            Presence::Expected(_) => self.maker(key),
            Presence::Missing | Presence::Unreadable(_) | Presence::Present(_) => None,
        })
    }

    fn binding(&self, object: &Value) -> Option<String> {
        let account = api_server::account_name(object.pointer(self.workload.form.pod()?)?);
        let binding =
            self.rbac.bindings_of(&self.workload.origin.identity.namespace, account).next()?;
        Some(format!("{binding} gives this account rights, so the pod may well use its token."))
    }

    fn is_null(&self, secret: Key, key: &str) -> bool {
        let Found::AsListed(credential) = self.cluster.input.objects.find(secret) else {
            return false;
        };
        credential.null_keys.iter().any(|null| null == key)
    }

    fn unfilled(&self, secret: Key) -> Option<String> {
        let Found::AsListed(credential) = self.cluster.input.objects.find(secret) else {
            return None;
        };
        Some(credential.placeholder?.cure().to_owned())
    }

    /// A cure that edits the Secret would be undone by its controller.
    fn maker(&self, secret: Key) -> Option<String> {
        let maker =
            self.cluster.inventories().find_map(|part| part.objects.origins(secret).pop())?;
        Some(format!("The Secret comes from {}.", maker.in_words()))
    }
}

fn absence(Key { kind, name, .. }: Key, is_late: bool) -> String {
    let or_late = match kind == Kind::Secret && !is_late {
        true => ", or list it under lateSecrets if it comes after the pod",
        false => "",
    };
    let kind = kind.name();
    format!(
        "{kind} {name:?} is not in the input. Use --live or --assume if the cluster has it{or_late}."
    )
}
