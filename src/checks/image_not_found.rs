use crate::{
    check::{Check, Find, Topic},
    check_id::CheckId,
    defect::Defect,
    facts::Facts,
    impact::Impact,
    kubernetes::image::ImageName,
    lookup::answer::Cause,
    settings::action::Action,
    subject::{Subject, SubjectKind},
    words::Quoted,
};

pub const CHECK: Check = Check {
    default: Action::Reject,
    topic: Topic::Images,
    summary: "The registry does not have an image.",
    symptom: "`ImagePullBackOff` with \"not found\", often mistaken for a problem with the \
        Secret.",
    cause: "The tag was never pushed, or is misspelt. A registry is asked only about images under \
        `images.verify`, or by `podcreds --pull`, and never about one with the pull policy \
        `Never`. Any other error of the registry is `lookup-failed`.",
    fix: "Push the image, or correct the tag.",
    find: Find::InRegistries(find),
    ..Check::new(CheckId::ImageNotFound, Impact::BlocksStart)
};

fn find(facts: &Facts) -> Vec<Defect> {
    let mut defects = Vec::new();
    for (image, name) in facts.pod.images.valid() {
        if image.is_pulled
            && may_ask_about(facts, name)
            && facts.lookups.registry_lacks(&name.manifest())
        {
            let (named_by, text) = (image.named_by(), Quoted(image.text));
            defects.push(Defect::new(
                Subject::image(image.text),
                format!("{named_by} has the image {text}, which the registry does not have."),
                "Push it, or correct its name or tag: no pull Secret will help.",
            ));
        }
    }
    defects
}

fn may_ask_about(facts: &Facts, image: &ImageName) -> bool {
    let mut patterns =
        facts.settings.verified_images.iter().filter(|pattern| pattern.matches(image)).peekable();
    let is_listed = patterns.peek().is_some();
    let names_the_registry = patterns.any(|pattern| !pattern.has_open_host());
    if is_listed && !names_the_registry {
        facts.lookups.note_failure(SubjectKind::Image, &image.manifest(), Cause::OpenHostPattern);
    }
    names_the_registry
}
