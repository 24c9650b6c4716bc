use crate::{
    check::{Check, Find, Topic},
    check_id::CheckId,
    defect::Defect,
    facts::Facts,
    impact::Impact,
    settings::action::Action,
    subject::Subject,
    words::Quoted,
};

pub const CHECK: Check = Check {
    default: Action::Reject,
    topic: Topic::Images,
    summary: "The kubelet cannot parse an image's name.",
    symptom: "`InvalidImageName`.",
    cause: "A scheme, upper case in the path, an empty tag, or a variable that was never filled \
        in. The API server accepts all of these. A blank image in a template is taken for a \
        placeholder.",
    fix: "Write `HOST/PATH:TAG`.",
    stops_replacements: true,
    find: Find::InPod(find),
    ..Check::new(CheckId::ImageInvalid, Impact::BlocksStart)
};

fn find(facts: &Facts) -> Vec<Defect> {
    let invalid = facts.pod.images.all.iter().filter_map(|image| {
        let reason = image.name.as_ref().err()?;
        let problem =
            format!("{} has the invalid image {}: {reason}.", image.named_by(), Quoted(image.text));
        Some(Defect::new(Subject::image(image.text), problem, "Write it as HOST/PATH:TAG."))
    });
    invalid.collect()
}
