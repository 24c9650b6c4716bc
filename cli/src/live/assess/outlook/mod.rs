//! Whether a new pod of a workload would start on a fresh node.

mod logins;

use anyhow::Result;
use pod_credentials_policy::{CheckId, InspectedImage, PodKind, Stage, Subject};

pub use self::logins::ClusterLogins;
use super::causes::{Evidence, Explanation};
use crate::{
    evaluate::{
        credential_index::Realm,
        judge::{
            Judge,
            pulls::{Outcome, Pulls},
        },
    },
    inventory::Workload,
};

/// Each shows that a pod was meant to have a login.
const LOST_LOGIN_CHECKS: [CheckId; 3] =
    [CheckId::PullSecretMissing, CheckId::PullSecretUnmatched, CheckId::PullSecretUnusable];

#[derive(Clone, Copy)]
pub struct Outlook<'a> {
    pub judge: &'a Judge<'a>,
    pub logins: &'a ClusterLogins<'a>,
    /// The policy is taken to be installed, so a new pod gets its repairs.
    pub is_repaired: bool,
}

/// What the next pod is made from: the workload's own template, or else a pod that is like it.
pub fn pattern_among<'a>(members: &[&'a Workload]) -> Option<&'a Workload> {
    members.iter().copied().find(|member| member.current_pod().is_ok_and(|pod| pod.is_some()))
}

impl Outlook<'_> {
    /// `members` are a workload and all that it owns, with the owners first.
    pub fn stoppers(&self, members: &[&Workload]) -> Result<Vec<Explanation>> {
        let Some(pattern) = pattern_among(members) else { return Ok(Vec::new()) };
        let repaired = match self.is_repaired {
            true => self.judge.judge(pattern)?.repaired_pod,
            false => None,
        };
        let next = &match repaired {
            Some(pod) => Evidence::of_pod(
                self.judge,
                pattern,
                serde_json::from_str(pod.get())?,
                Stage::Template,
            )?,
            None => Evidence::of(self.judge, pattern)?,
        };
        let mut stoppers: Vec<Explanation> =
            next.findings.iter().filter(|one| one.stops_a_start).cloned().collect();
        let lacks_a_login =
            |image: &&InspectedImage| image.logins.iter().all(|login| login.has_expired());
        let lacking: Vec<&InspectedImage> = next.pod.images.iter().filter(lacks_a_login).collect();
        if lacking.is_empty() || !next.pod.knows_all_logins {
            return Ok(stoppers);
        }

        let is_a_live_pod = |member: &&&Workload| {
            member.origin.identity.kind == PodKind::POD.name && pattern_among(&[member]).is_some()
        };
        let live = members
            .iter()
            .rfind(is_a_live_pod)
            .map(|pod| Evidence::of(self.judge, pod))
            .transpose()?;
        for image in lacking {
            let live = live.as_ref().filter(|live| live.has_a_login_for(&image.name));
            // A webhook gave that pod its login, and will give it to the next.
            if live.is_some_and(|live| {
                image.logins.is_empty() && !live.live_pod().is_older_than_its_accounts_last_change()
            }) {
                stoppers.retain(|stopper| stopper.subject != Some(Subject::image(&image.name)));
            } else if stoppers.iter().all(|one| one.subject != Some(Subject::image(&image.name))) {
                stoppers.extend(self.lives_off_the_cache(next, image, live.is_some()));
            }
        }
        Ok(stoppers)
    }

    /// The node may have a login of its own, unless pods bring theirs for that registry.
    fn lives_off_the_cache(
        &self,
        next: &Evidence,
        image: &InspectedImage,
        had_a_login: bool,
    ) -> Vec<Explanation> {
        let Some(realm) = Realm::of(image) else { return Vec::new() };
        let pulls = Pulls::of(self.judge, &next.pod);
        let findings = match pulls.outcome_of(&image.name) {
            Some(Outcome::Given | Outcome::NoSuchManifest) => return Vec::new(),
            _ if !image.logins.is_empty() => return next.of_checks(&[CheckId::PullSecretExpired]),
            Some(Outcome::Denied { .. }) => [
                next.of_an_image(CheckId::PullDenied, &image.name),
                next.of_checks(&LOST_LOGIN_CHECKS),
            ]
            .concat(),
            _ => next.of_checks(&LOST_LOGIN_CHECKS),
        };
        let witness = match had_a_login {
            _ if findings.is_empty() => None,
            true => Some("Its old pod has a login".to_owned()),
            false => self
                .logins
                .find(&realm, next.namespace)
                .map(|secret| format!("Other pods bring a login ({secret})")),
        };
        let Some(witness) = witness else { return Vec::new() };
        let reason = format!("{witness}, so {:?} can only come from a node's cache.", image.name);
        findings.into_iter().map(|finding| finding.stopping_a_start(&reason)).collect()
    }
}
