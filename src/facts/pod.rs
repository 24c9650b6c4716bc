//! The pod under judgement, and its images.

use rustc_hash::FxHashMap;
use serde_json::value::RawValue;

use crate::{
    ecosystem::istio,
    kubernetes::{
        image::ImageName,
        pod::{Metadata, Object, Spec},
    },
    settings::{Settings, for_pod::PodSettings, selector::Selector},
    subject::{Subject, SubjectKind},
};

/// A workload's template before an update.
#[derive(Clone, Copy)]
pub struct OldTemplate<'a> {
    pub object: &'a Object<'a>,
    pub text: &'a RawValue,
    pub workload: &'a Metadata<'a>,
}

#[derive(Clone, Copy)]
pub struct Pod<'a> {
    pub namespace: &'a str,
    pub object: &'a Object<'a>,
    pub images: &'a Images<'a>,
    pub stage: Stage,
    /// An empty list of pull Secrets is yet to be replaced by the account's.
    pub inherits: bool,
    /// Set if it is the template of a workload that a request brought.
    pub workload: Option<&'a Metadata<'a>>,
    /// Set if it is a workload's new template.
    pub old_template: Option<OldTemplate<'a>>,
}

/// How far the API server has got with a pod.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Part of a workload, or a manifest: it is yet to get its account's pull Secrets and token.
    Template,
    /// In admission.
    Creating,
    /// Met in an audit: nothing will be injected any more.
    Stored,
}

/// A pod's distinct images, in the order in which it names them.
#[derive(Default)]
pub struct Images<'a> {
    pub all: Vec<Image<'a>>,
    /// One more is yet to be chosen.
    has_placeholder: bool,
}

pub struct Image<'a> {
    pub text: &'a str,
    pub name: Result<ImageName<'a>, &'static str>,
    /// The container or volume that names it first.
    named_by: (SubjectKind, &'a str),
    /// Some pull policy lets the kubelet ask the registry.
    pub is_pulled: bool,
}

impl<'a> Pod<'a> {
    pub fn new(
        namespace: &'a str,
        object: &'a Object<'a>,
        images: &'a Images<'a>,
        stage: Stage,
    ) -> Self {
        Pod {
            namespace,
            object,
            images,
            stage,
            inherits: stage == Stage::Template,
            workload: None,
            old_template: None,
        }
    }

    /// The settings, with the overrides that choose this pod.
    pub fn settings<'settings>(&self, all: &'settings Settings) -> PodSettings<'settings> {
        all.for_pod(|selector| self.is_chosen_by(selector))
    }

    pub fn is_chosen_by(&self, selector: &Selector) -> bool {
        selector.matches(self.namespace, self.object, self.images.valid().map(|(_, name)| name))
    }
}

impl Image<'_> {
    pub fn named_by(&self) -> Subject {
        Subject::new(self.named_by.0, self.named_by.1)
    }
}

impl<'a> Images<'a> {
    pub fn of(spec: &'a Spec<'a>, stage: Stage) -> Self {
        let mut images = Images::default();
        let mut positions: FxHashMap<&str, usize> = FxHashMap::default();
        let mut add = |text: &'a str, pull_policy: &str, named_by: (SubjectKind, &'a str)| {
            if text == istio::PLACEHOLDER_IMAGE {
                images.has_placeholder = true;
            } else if stage != Stage::Template || !text.trim().is_empty() {
                let position = *positions.entry(text).or_insert(images.all.len());
                if position == images.all.len() {
                    let name = ImageName::parse(text);
                    images.all.push(Image { text, name, named_by, is_pulled: false });
                }
                images.all[position].is_pulled |= pull_policy != "Never";
            }
        };
        for container in spec.all_containers() {
            let named_by = (SubjectKind::Container, &*container.name);
            add(&container.image, &container.image_pull_policy, named_by);
        }
        for volume in spec.mounted_volumes(|volume| volume.image.is_some()) {
            if let Some(image) = &volume.image {
                add(&image.reference, &image.pull_policy, (SubjectKind::Volume, &volume.name));
            }
        }
        images
    }

    pub fn valid(&self) -> impl Iterator<Item = (&Image<'a>, &ImageName<'a>)> {
        self.all.iter().filter_map(|image| Some((image, image.name.as_ref().ok()?)))
    }

    /// Whether it is known what each container will pull.
    pub fn are_known(&self) -> bool {
        !self.has_placeholder && self.all.iter().all(|image| image.name.is_ok())
    }

    pub fn are_never_pulled(&self) -> bool {
        !self.has_placeholder
            && !self.all.is_empty()
            && self.all.iter().all(|image| !image.is_pulled)
    }
}
