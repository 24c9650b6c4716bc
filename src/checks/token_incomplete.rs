use rustc_hash::FxHashSet;

use crate::{
    check::{Check, Find, Topic},
    check_id::CheckId,
    defect::Defect,
    facts::{Facts, tokens::Automount},
    impact::Impact,
    kubernetes::{
        files::ROOT_AUTHORITY,
        token::{AUTHORITY_FILE, TokenFile, TokenView, has_the_injected_token},
        volume::{ProjectedToken, Volume},
    },
    subject::Subject,
    words::Quoted,
};

pub const CHECK: Check = Check {
    topic: Topic::Tokens,
    summary: "A projected token volume lacks what an API client needs.",
    symptom: "\"x509: certificate signed by unknown authority\", or 401, from a container that \
        has a token.",
    cause: "The projection has no `ca.crt`. Or the pod needs the API, and the token there is for \
        another audience than those under `tokens.apiAudiences`.",
    fix: "Add the ConfigMap `kube-root-ca.crt` to the projection. Mount a token for another \
        audience at another path.",
    find: Find::InPod(find),
    ..Check::new(CheckId::TokenIncomplete, Impact::BreaksProgram)
};

fn find(facts: &Facts) -> Vec<Defect> {
    let is_handmade =
        |volume: &Volume| volume.tokens().next().is_some() && !has_the_injected_token(volume);
    if !facts.spec().volumes.iter().any(is_handmade) {
        return Vec::new();
    }
    let mut defects: Vec<Defect> = for_another_audience(facts);
    defects.extend(facts.token_views().iter().filter_map(|view| without_authority(facts, view)));
    let mut seen = FxHashSet::default();
    defects.retain(|defect| seen.insert(defect.subject.clone()));
    defects
}

/// Automount reuses a volume that has its prefix, in a template or a repaired pod too.
fn gets_a_reused_volume(facts: &Facts, view: &TokenView) -> bool {
    matches!((view.file, view.with_automount), (TokenFile::Absent, TokenFile::Projected(..)))
        && facts.automount() == Automount::On
}

fn without_authority(facts: &Facts, view: &TokenView) -> Option<Defect> {
    let is_reused = gets_a_reused_volume(facts, view);
    let file = if is_reused { view.with_automount } else { view.file };
    let TokenFile::Projected(token, volume) = file else { return None };
    // Whoever takes a token for another audience has no use for the API server's certificate.
    if !facts.settings.is_api_audience(&token.audience)
        || facts.may_find(view.container, AUTHORITY_FILE)
        || (is_reused && facts.may_hold(&volume.name, ROOT_AUTHORITY.1))
    {
        return None;
    }
    let subject = Subject::volume(&volume.name);
    let problem = format!(
        "{subject} gives container {} a token, but no ca.crt to verify the API server with.",
        Quoted(&view.container.name)
    );
    Some(Defect::new(
        subject.with_key("ca.crt"),
        problem,
        "Add the ConfigMap kube-root-ca.crt to its sources.",
    ))
}

fn for_another_audience(facts: &Facts) -> Vec<Defect> {
    let likely = facts.likely_api_needs();
    let unmet = facts.token_needs().iter().chain(&likely).filter_map(|need| {
        let mut foreign = None;
        for view in facts.token_views_of(need.who) {
            match if gets_a_reused_volume(facts, view) { view.with_automount } else { view.file } {
                TokenFile::Projected(token, volume)
                    if !facts.settings.is_api_audience(&token.audience) =>
                {
                    foreign.get_or_insert((token, volume));
                }
                _ if facts.will_find_a_token(view) => return None,
                _ => {}
            }
        }
        foreign.map(|(token, volume)| describe_audience(token, volume, need.reason))
    });
    unmet.collect()
}

fn describe_audience(token: &ProjectedToken, volume: &Volume, reason: &str) -> Defect {
    let problem = format!(
        "The pod needs the API ({reason}), but the token from volume {} is for the audience {}.",
        Quoted(&volume.name),
        Quoted(&token.audience)
    );
    let fix = "Mount it at another path. If the API server accepts that audience, the policy's \
        administrator can list it under tokens.apiAudiences.";
    Defect::new(Subject::volume(&volume.name).with_key("token"), problem, fix)
}
