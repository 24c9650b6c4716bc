//! Giving each finding of a manifest its evidence, and from that its level and its hint.

use pod_credentials_policy::{
    Actions, CheckId, Inspection, Level, Subject, SubjectKind, Topic, is_object_name,
};

use super::{
    checks,
    gate::{self, Circumstances},
    judge::Judgement,
    whole::{CheckContext, Evidence},
};
use crate::{
    inventory::{Form, Found, Key, Workload},
    placeholder::Placeholder,
    report::Finding,
};

const CHECKS_OF_A_NAME: [CheckId; 3] =
    [CheckId::SecretMissing, CheckId::PullSecretMissing, CheckId::ServiceAccountMissing];
const FIX_IN_GITOPS: &str = "Correct the name, or add a manifest that creates it, such as an ExternalSecret, a SealedSecret or a SOPS file.";

/// The object that has a finding.
pub struct User<'a> {
    pub namespace: &'a str,
    pub actions: &'a Actions,
    /// Whether it names this other Secret or account too.
    pub names: &'a dyn Fn(&str) -> bool,
    /// The object's chart may yet create what it names.
    pub may_create_it: bool,
    /// A controller may add to its pods what it does not show.
    pub is_inexact: bool,
}

/// Drops the policy's findings that the whole input excuses.
pub fn excuse(
    Judgement { findings, changes, .. }: &mut Judgement,
    context: &CheckContext,
    workload: &Workload,
) {
    findings.retain(|finding| !is_excused(finding, context, workload));
    if findings.iter().all(|finding| finding.level != Level::Repair) {
        changes.clear();
    }
}

pub fn weigh_those_of_a_pod(
    findings: &mut Vec<Finding>,
    context: &CheckContext,
    workload: &Workload,
    pod: &Inspection,
) {
    let namespace = &workload.origin.identity.namespace;
    let names = |name: &str| {
        pod.references.iter().map(|one| &one.secret).chain(&pod.pull_secrets).any(|own| own == name)
    };
    findings.retain(|finding| !workload.origin.allowed.contains(&finding.check));
    for finding in findings {
        // The controller's defaults may give the executor an account of its own.
        let is_inexact = matches!(workload.form, Form::Workflow)
            && is_about_tokens(finding)
            && finding.check != CheckId::ServiceAccountMissing;
        let user = User {
            namespace,
            actions: &pod.actions,
            names: &names,
            may_create_it: false,
            is_inexact,
        };
        finding.hint = on_its_credentials(finding, context, namespace, pod).or(finding.hint.take());
        let level = weigh(finding, context, &user);
        // A stored object is judged as `scan` would judge it, and a request as the policy would.
        if workload.form.pod_to_apply().is_some() {
            set_level(finding, level);
        }
    }
}

/// Gives the finding its hint, and returns its level.
pub fn weigh(finding: &mut Finding, context: &CheckContext, user: &User) -> Level {
    // A module's reply has no subject, and keeps the policy's own verdict.
    let Some(subject) = finding.absent.as_ref().or(finding.subject.as_ref()) else {
        return finding.level;
    };
    let (key, build) = (Key::of(subject, user.namespace), context.judge.cluster.build());
    let evidence = key.and_then(|key| evidence_of(finding, context, key, user));
    let hint = evidence.as_ref().zip(key).and_then(|(evidence, key)| evidence.hint(key));
    finding.hint = hint.or(finding.hint.take());
    let is_a_typo =
        matches!(evidence, Some(Evidence::LikelyTypo(_) | Evidence::LikelyTypoOfTheBase(_)));
    if is_a_typo && finding.level != Level::Repair {
        // The usual fix would create the object under its misspelt name.
        finding.replace_fix("Correct the name.");
    }
    if context.is_gitops
        && finding.level != Level::Repair
        && finding.command.as_ref().is_some_and(|one| one.contains(" create "))
    {
        let is_a_secret =
            finding.absent.as_ref().is_some_and(|absent| absent.kind == SubjectKind::Secret);
        finding.replace_fix(&if is_a_secret {
            FIX_IN_GITOPS.to_owned()
        } else {
            finding.fix.clone()
        });
    }

    let check = checks::named(finding.check);
    let circumstances = Circumstances {
        may_reject: check.is_some_and(|check| user.actions.may_reject(check)),
        is_set_to_reject: check.is_some_and(|check| user.actions.is_set_to_reject(check)),
        is_absent_in_the_cluster: context.judge.cluster.is_live() && !user.may_create_it,
        is_partial: !build.left_out.is_empty(),
        is_as_partial_as_the_base: context.base.is_some_and(|base| base.was_as_partial_as(build)),
        is_inexact: build.lacks_input || user.is_inexact,
    };
    gate::level(finding, evidence.as_ref(), circumstances)
}

pub fn set_level(finding: &mut Finding, level: Level) {
    if level != finding.level {
        (finding.level, finding.is_a_refusal) = (level, level == Level::Reject);
    }
}

/// `None` for a finding about what is in the input.
fn evidence_of(
    finding: &Finding,
    context: &CheckContext,
    key: Key,
    user: &User,
) -> Option<Evidence> {
    let absent_key = finding
        .subject
        .as_ref()?
        .key
        .as_ref()
        .filter(|_| finding.check == CheckId::SecretKeyMissing);
    if let Some(absent_key) = absent_key {
        let mut listed =
            context.judge.cluster.inventories_about(key).map(|build| build.objects.find(key));
        let is_null = listed.any(|found| matches!(found, Found::AsListed(secret) if secret.null_keys.contains(absent_key)));
        Some(if is_null { Evidence::KeyIsNull(absent_key.clone()) } else { Evidence::KeyIsAbsent })
            .filter(|_| Placeholder::in_text(absent_key).is_none())
    } else if !is_object_name(key.name) {
        (CHECKS_OF_A_NAME.contains(&finding.check) && Placeholder::in_text(key.name).is_none())
            .then_some(Evidence::ImpossibleName)
    } else if finding.absent.is_some() {
        Some(Evidence::of_an_absence(context, key, user.names))
    } else {
        // Only a SecretProviderClass gives this check for a Secret that would otherwise come.
        (finding.check == CheckId::SecretMissing).then_some(Evidence::NeverSynced)
    }
}

fn is_about_tokens(finding: &Finding) -> bool {
    checks::named(finding.check).is_some_and(|check| check.topic == Topic::Tokens)
}

fn is_excused(finding: &Finding, context: &CheckContext, workload: &Workload) -> bool {
    let has_a_variable = |Subject { name, key, .. }: &Subject| {
        [name].into_iter().chain(key).any(|text| Placeholder::has_variable(text))
    };
    let is_assumed = |subject: &Subject| {
        let secret = Key::secret(&workload.identity().namespace, &subject.name);
        subject
            .key
            .as_ref()
            .is_some_and(|key| context.judge.cluster.is_assumed_to_have(secret, key))
    };
    match finding.check {
        CheckId::SecretKeyMissing if finding.subject.as_ref().is_some_and(is_assumed) => true,
        // The field that is unknown may be a mode, a user or the token's switch.
        CheckId::SecretFileUnreadable if workload.lacks_a_field => true,
        _ if workload.lacks_a_field && is_about_tokens(finding) => true,
        // OpenShift gives every pod an `fsGroup`.
        CheckId::SecretFileUnreadable if workload.form.pod_to_apply().is_some() => {
            context.judge.cluster.inventories().any(|build| build.shows_openshift)
        }
        // Its tag may have been a variable.
        CheckId::ImageNotFound => workload.is_unfilled,
        _ => workload.is_unfilled && finding.subject.as_ref().is_some_and(has_a_variable),
    }
}

fn on_its_credentials(
    finding: &Finding,
    context: &CheckContext,
    namespace: &str,
    pod: &Inspection,
) -> Option<String> {
    if !finding.is_about_pull_credentials() || finding.level == Level::Repair {
        return None;
    }
    let subject = finding.subject.as_ref()?;
    let is_meant = |name: &str| subject.kind != SubjectKind::Image || subject.name == name;
    let mut lacking =
        pod.images.iter().filter(|image| image.credentials.is_empty() && is_meant(&image.name));
    let (image, credential) =
        lacking.find_map(|image| Some((image, context.secret_for(image, namespace)?)))?;
    let is_told = finding.message.contains(&format!("{:?}", credential.name));
    (!is_told).then(|| {
        format!(
            "{:?} lacks credentials, and {}: name that in imagePullSecrets.",
            image.name,
            credential.in_words()
        )
    })
}
