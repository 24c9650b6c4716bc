use crate::{
    check::{Check, Find, Topic},
    check_id::CheckId,
    defect::Defect,
    facts::{Facts, secrets::named_by},
    impact::Impact,
    kubernetes::{token::is_injected, volume::ProjectedToken},
    subject::Subject,
    words::Quoted,
};

pub const CHECK: Check = Check {
    topic: Topic::Tokens,
    summary: "The pod uses a token that lives too long.",
    symptom: "None, but a stolen token stays valid.",
    cause: "A `kubernetes.io/service-account-token` Secret, which never expires, or a projection \
        beyond `tokens.maxExpirationSeconds`.",
    fix: "Project a short token. The kubelet renews it.",
    find: Find::InPod(find),
    ..Check::new(CheckId::TokenLongLived, Impact::None)
};

fn find(facts: &Facts) -> Vec<Defect> {
    let mut defects: Vec<Defect> = in_secrets(facts).collect();
    if let Some(limit) = facts.settings.max_token_seconds {
        defects.extend(in_projections(facts, limit));
    }
    defects
}

fn in_secrets(facts: &Facts) -> impl Iterator<Item = Defect> {
    facts.used_secrets().iter().filter_map(|used| {
        let (name, usage) = (used.name, used.exposure()?);
        facts.secret(name).found().filter(|secret| secret.is_token())?;
        Some(Defect::new(
            Subject::secret(name),
            format!(
                "{} uses the token in Secret {}, which never expires.",
                named_by(usage),
                Quoted(name)
            ),
            "Use automountServiceAccountToken or a projected serviceAccountToken, which the \
             kubelet renews.",
        ))
    })
}

fn in_projections(facts: &Facts, limit: u64) -> impl Iterator<Item = Defect> {
    facts.spec().volumes.iter().filter_map(move |volume| {
        let seconds = u64::try_from(volume.tokens().map(ProjectedToken::seconds).max()?).ok()?;
        (seconds > limit && !is_injected(volume)).then(|| {
            let subject = Subject::volume(&volume.name);
            let problem = format!(
                "{subject} projects a token for {seconds} seconds, beyond tokens.maxExpirationSeconds."
            );
            let fix = format!("Set expirationSeconds to {limit} or less: the kubelet renews the token.");
            Defect::new(subject, problem, fix)
        })
    })
}
