//! One build: whether it may run, and where each object of its output comes from.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{
    kustomization::file_in,
    program,
    walk::{Cause, Obstacle, Sources, Walk},
};
use crate::{
    input::{
        documents,
        documents::Visit,
        limits::Budget,
        paths,
        paths::{quoted, shown},
        text::place_of,
    },
    json::text_at,
    report::{Note, Place, Problem},
};

const ORIGIN: &str = "config.kubernetes.io/origin";
const UNBUILT: &str = "kustomizations were not built";

pub struct Kustomize {
    sources: Sources,
    /// The real folders of the command line.
    named: Vec<PathBuf>,
}

/// What is to be built. All its paths are real.
#[derive(Clone, Default)]
pub struct BuildSpec {
    pub folder: PathBuf,
    /// The folder itself if it has a kustomization, and otherwise files in it.
    pub resources: Vec<PathBuf>,
    pub components: Vec<PathBuf>,
    /// Fields of a kustomization that name no path, such as `namespace`.
    pub changes: Map<String, Value>,
}

pub enum Outcome<'a> {
    Built(Output<'a>),
    /// Kustomize was not started.
    Skipped(Walk, Note),
    Failed(Walk, Problem),
}

pub struct Output<'a> {
    text: String,
    /// The paths in the annotations start here.
    base: PathBuf,
    folder: &'a Path,
    sources: &'a Sources,
}

/// It has `configuredIn` if the object is generated.
#[derive(Deserialize)]
struct Origin {
    #[serde(alias = "configuredIn")]
    path: String,
}

impl Kustomize {
    pub fn new(named: Vec<PathBuf>) -> Self {
        Kustomize { sources: Sources::default(), named }
    }

    pub fn walk(&self, folders: &[PathBuf]) -> Walk {
        self.sources.walk(folders, None)
    }

    pub fn is_component(&self, folder: &Path) -> bool {
        let kustomization = file_in(folder).map(|file| self.sources.kustomization(&file));
        kustomization.is_some_and(|read| read.is_ok_and(|one| one.is_component()))
    }

    /// The test takes an API version and a kind.
    pub fn file_holds(&self, file: &Path, test: impl Fn(&str, &str) -> bool) -> bool {
        self.sources.outline(file).holds(test)
    }

    pub fn repository_roots(&self, path: &Path) -> Vec<PathBuf> {
        paths::repository_roots(path, &self.named)
    }

    pub fn build<'a>(&'a self, spec: &'a BuildSpec) -> Outcome<'a> {
        let starts = [&spec.resources[..], &spec.components].concat();
        let walk =
            self.sources.walk(&starts, spec.changes.get("namespace").and_then(Value::as_str));
        if let Some(obstacle) = &walk.obstacle {
            let note = skipped_for(obstacle, &spec.folder);
            return Outcome::Skipped(walk, note);
        }
        if let Some(fault) = walk.fault.clone() {
            return Outcome::Failed(walk, fault);
        }
        let folder = shown(&spec.folder);
        match self.run(spec, &walk) {
            Ok(Some(output)) => Outcome::Built(output),
            Ok(None) => {
                let text = format!(
                    "{} was not built: neither kustomize nor kubectl is on PATH. Install one, or \
                     run elsewhere: {}",
                    folder.display(),
                    command("", &spec.folder)
                );
                Outcome::Skipped(walk, Note::among(UNBUILT, text))
            }
            Err(error) => {
                let place = place_of(&shown(&file_in(&spec.folder).unwrap_or(folder.clone())));
                let flag = if self.is_inside(spec, &walk) { program::UNRESTRICTED } else { "" };
                let message = format!(
                    "kustomize cannot build it: {error:#}. To see more, run: kustomize build {} {flag}",
                    quoted(&folder)
                );
                Outcome::Failed(walk, Problem { place, message: message.trim_end().to_owned() })
            }
        }
    }

    /// Only then is kustomize's restriction on what it loads lifted, as Flux always does.
    fn is_inside(&self, spec: &BuildSpec, walk: &Walk) -> bool {
        let root = self.repository_roots(&spec.folder).into_iter().next();
        root.is_some_and(|root| walk.files.iter().all(|file| file.starts_with(&root)))
    }

    /// A kustomization in a temporary folder wraps the build, so that no source is changed.
    fn run<'a>(&'a self, spec: &'a BuildSpec, walk: &Walk) -> Result<Option<Output<'a>>> {
        let sizes = walk.files.iter().filter_map(|file| Some(file.metadata().ok()?.len()));
        Budget::default().spend_bytes(usize::try_from(sizes.sum::<u64>())?)?;

        let temporary = tempfile::tempdir().context("cannot make a temporary folder")?;
        let base = temporary.path().canonicalize()?;
        let relative = |paths: &[PathBuf]| -> Vec<_> {
            paths.iter().filter_map(|path| pathdiff::diff_paths(path, &base)).collect()
        };
        let mut wrapper = spec.changes.clone();
        wrapper.insert("resources".into(), serde_json::to_value(relative(&spec.resources))?);
        wrapper.insert("components".into(), serde_json::to_value(relative(&spec.components))?);
        wrapper.insert("buildMetadata".into(), json!(["originAnnotations"]));
        // Flux adds its components to the kustomization itself, whose namespace they then get.
        if let Some(Ok(own)) = file_in(&spec.folder).map(|file| self.sources.kustomization(&file))
            && let Some(namespace) = own.namespace().filter(|_| !spec.components.is_empty())
        {
            wrapper.entry("namespace").or_insert(namespace.into());
        }
        fs::write(base.join("kustomization.yaml"), Value::from(wrapper).to_string())?;

        let text = program::build(&base, self.is_inside(spec, walk))?;
        Ok(text.map(|text| Output { text, base, folder: &spec.folder, sources: &self.sources }))
    }
}

impl Output<'_> {
    /// Each object comes with its place in the sources.
    pub fn read(&self, visit: &mut Visit) -> Result<(), Problem> {
        let folder = shown(self.folder);
        let own = file_in(self.folder).map_or(place_of(&folder), |file| place_of(&shown(&file)));
        documents::read_text(&self.text, &own, &mut Budget::default(), &mut |_, mut document| {
            let place = document.as_mut().ok().and_then(|object| self.take_place(object));
            visit(place.unwrap_or_else(|| own.clone()), document)
        })
    }

    fn take_place(&self, object: &mut Value) -> Option<Place> {
        let annotations = object.pointer_mut("/metadata/annotations")?.as_object_mut()?;
        let origin: Origin = documents::parse(annotations.remove(ORIGIN)?.as_str()?.as_bytes())?;
        let file = paths::real_from(&self.base, &origin.path)?;
        let (kind, name) = (text_at(object, "/kind")?, text_at(object, "/metadata/name")?);
        Some(Place {
            line: self.sources.outline(&file).line_of(kind, name),
            build: Some(shown(self.folder).to_string_lossy().into()),
            ..place_of(&shown(&file))
        })
    }
}

fn skipped_for(Obstacle { file, cause }: &Obstacle, folder: &Path) -> Note {
    let (words, flags) = match cause {
        Cause::Remote => ("names a remote path", ""),
        Cause::Helm => ("renders a Helm chart", "--enable-helm "),
        Cause::Plugin => ("runs a plugin", "--enable-alpha-plugins --enable-exec "),
    };
    let culprit = match file.parent() == Some(folder) {
        true => "it".to_owned(),
        false => shown(file).display().to_string(),
    };
    let (name, command) = (shown(folder), command(flags, folder));
    let text = format!(
        "{} was not built: {culprit} {words}. If you trust that, run: {command}",
        name.display()
    );
    Note::among(UNBUILT, text)
}

fn command(flags: &str, folder: &Path) -> String {
    format!("kustomize build {flags}{} | podcreds check -", quoted(&shown(folder)))
}
