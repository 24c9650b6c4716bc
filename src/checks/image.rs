//! `image-invalid` and `image-not-found`

use super::Context;
use crate::{check::Check, finding::Finding, host::lookups::Answer, words::Quoted};

pub fn check(context: &Context, findings: &mut Vec<Finding>) {
    for image in &context.pod.images.all {
        let (user, text) = (image.user, Quoted(image.text));
        match &image.name {
            Err(reason) => findings.push(Finding::new(
                Check::ImageInvalid,
                format!("{user} has the invalid image {text}: {reason}."),
                "Write it as HOST/PATH:TAG.",
            )),
            Ok(name) => {
                let verified = image.is_pulled
                    && context.settings.verifies(name)
                    && context.wants(Check::ImageNotFound);
                if verified && matches!(context.lookups.manifest(&name.manifest()), Answer::Missing)
                {
                    findings.push(Finding::new(
                        Check::ImageNotFound,
                        format!("{user} has the image {text}, which the registry does not have."),
                        "Push it, or correct its name or tag: no pull Secret will help.",
                    ));
                }
            }
        }
    }
}
