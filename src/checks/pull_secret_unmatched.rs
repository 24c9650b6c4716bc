use std::slice;

use crate::{
    advice::{OR_LIST_IT_AS_PUBLIC, commands::NEW_NAME, near_miss, registries::WithoutCredentials},
    check::{Check, Find, Topic},
    check_id::CheckId,
    defect::{Defect, Standing},
    facts::Facts,
    impact::Impact,
    kubernetes::image::ImageName,
    subject::Subject,
    words::Quoted,
};

pub const CHECK: Check = Check {
    topic: Topic::PullSecrets,
    summary: "A pull Secret has no credentials for any of the pod's images, and an image may need \
        them.",
    symptom: "`ImagePullBackOff` with \"no basic auth credentials\", though the Secret looks \
        right.",
    cause: "Its registry key does not match. The port and the case must be equal, a `*` stands \
        for one label of the host, a path is a plain prefix, and Docker Hub's key is \
        `https://index.docker.io/v1/`, with the last slash. Secrets that the ServiceAccount lists \
        are not reported, as they are meant for many pods.",
    fix: "Name a Secret that was made with the right `--docker-server`, or list the image under \
        `images.public`.",
    find: Find::InPod(find),
    ..Check::new(CheckId::PullSecretUnmatched, Impact::MayBlockPull)
};

fn find(facts: &Facts) -> Vec<Defect> {
    // A Secret may be meant for an image that is not known yet.
    if facts.inherits_pull_secrets() || !facts.pod.images.are_known() {
        return Vec::new();
    }
    let (list, doubtful) = (facts.pull_list(), facts.doubtful_images());
    let lacking =
        WithoutCredentials::among(doubtful.iter().map(|image| &facts.pulls.images[*image]));
    let Some(lacking) = lacking else { return Vec::new() };
    let images: Vec<&ImageName> = doubtful
        .iter()
        .take(near_miss::MOST_IMAGES)
        .map(|image| facts.pulls.images[*image].name)
        .collect();
    let mut defects = Vec::new();
    for secret in list.secrets.iter().filter(|secret| secret.is_idle()) {
        let standing = match facts.account() {
            Some(account) if account.lists(&secret.name) => continue,
            Some(_) if !list.is_partly_unknown => Standing::Firm,
            _ => Standing::Unconfirmed,
        };
        let closest = near_miss::closest(slice::from_ref(secret), &images);
        let problem = closest.unwrap_or_else(|| {
            format!(
                "Secret {} has no credentials for {}.",
                Quoted(&secret.name),
                Quoted(lacking.first.name.host())
            )
        });
        let fix = format!("Name a Secret for {lacking}. {OR_LIST_IT_AS_PUBLIC}");
        defects.push(Defect {
            standing,
            basis: facts.basis_of_the_pull_list(),
            command: lacking.create_secret(facts.pod.namespace, NEW_NAME),
            ..Defect::new(Subject::secret(&secret.name), problem, fix)
        });
    }
    defects
}
