//! When Helm or Argo CD creates an object, and when it deletes it.
//!
//! This follows helm/helm, `pkg/action/hooks.go` and `uninstall.go`, and argoproj/gitops-engine,
//! `pkg/sync`.

use serde_json::Value;

use crate::json::annotation;

pub const HELM_WEIGHT: &str = "helm.sh/hook-weight";
pub const WAVE: &str = "argocd.argoproj.io/sync-wave";

const HELM_EVENTS: [(&str, Event); 4] = [
    ("pre-install", Event::BeforeInstall),
    ("post-install", Event::AfterInstall),
    ("pre-delete", Event::BeforeDeletion),
    ("post-delete", Event::AfterDeletion),
];
const ARGO_CD_EVENTS: [(&str, Event); 5] = [
    ("PreSync", Event::BeforeInstall),
    ("Sync", Event::Install),
    ("PostSync", Event::AfterInstall),
    ("PreDelete", Event::BeforeDeletion),
    ("PostDelete", Event::AfterDeletion),
];

#[derive(Clone, Default)]
pub struct Timing {
    pub hook: Option<Box<Hook>>,
    pub wave: Option<i64>,
    /// The object outlives its release.
    pub is_kept: bool,
    /// The label that names its release.
    pub release: Option<String>,
}

/// An object that is created apart from the rest of its chart or application.
#[derive(Clone)]
pub struct Hook {
    pub tool: Tool,
    /// In their order. A hook that is only for tests or upgrades has none.
    pub events: Vec<Event>,
    /// All of them, as they are written.
    pub written_events: Vec<String>,
    /// Argo CD calls it the wave.
    pub weight: i64,
    pub is_deleted_on_success: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Helm,
    ArgoCd,
}

/// What happens to every release.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Event {
    BeforeInstall,
    Install,
    AfterInstall,
    BeforeDeletion,
    AfterDeletion,
}

impl Timing {
    pub fn of(object: &Value) -> Self {
        let labels = &object["metadata"]["labels"];
        let release = ["app.kubernetes.io/instance", "release"].map(|key| labels[key].as_str());
        Timing {
            hook: Hook::of(object, Tool::ArgoCd)
                .or_else(|| Hook::of(object, Tool::Helm))
                .map(Box::new),
            wave: annotation(object, WAVE).and_then(|wave| wave.parse().ok()),
            is_kept: listed(object, "helm.sh/resource-policy").any(|one| one == "keep")
                || listed(object, "argocd.argoproj.io/sync-options")
                    .any(|one| one == "delete=false"),
            release: release.into_iter().flatten().next().map(str::to_owned),
        }
    }

    pub fn shows_argo_cd(&self) -> bool {
        self.wave.is_some() || self.hook.as_ref().is_some_and(|hook| hook.tool == Tool::ArgoCd)
    }

    /// Argo CD cannot tell an install from an upgrade, so it runs Helm's hooks for either in each sync.
    pub fn under_argo_cd(mut self) -> Self {
        if let Some(hook) = &mut self.hook {
            for (name, event) in
                [("pre-upgrade", Event::BeforeInstall), ("post-upgrade", Event::AfterInstall)]
            {
                if hook.written_events.iter().any(|written| written == name)
                    && !hook.events.contains(&event)
                {
                    hook.events.push(event);
                }
            }
            hook.events.sort();
        }
        self
    }

    /// Whether a first install creates it.
    pub fn is_installed(&self) -> bool {
        let first = self.hook.as_ref().map_or(Some(&Event::Install), |hook| hook.events.first());
        first.is_some_and(|event| *event <= Event::AfterInstall)
    }
}

impl Hook {
    /// As it is written, since under Argo CD an upgrade's hook runs at an install too.
    pub fn name_of(&self, event: Event) -> &'static str {
        let name = self.tool.name_of(event);
        let is_written =
            self.written_events.iter().any(|written| written.eq_ignore_ascii_case(name));
        if event == Event::BeforeInstall && !is_written { "pre-upgrade" } else { name }
    }

    fn of(object: &Value, tool: Tool) -> Option<Self> {
        let key = tool.hook_annotation();
        annotation(object, key)?;
        let written_events: Vec<String> = listed(object, key).collect();
        let is_written =
            |name: &str| written_events.iter().any(|one| one.eq_ignore_ascii_case(name));
        let events = tool.events().iter().filter(|(name, _)| is_written(name));
        let weight = annotation(object, tool.order_annotation()).and_then(|one| one.parse().ok());
        let mut policies = listed(object, &format!("{key}-delete-policy"));
        Some(Hook {
            tool,
            events: events.map(|(_, event)| *event).collect(),
            weight: weight.unwrap_or(0),
            is_deleted_on_success: policies.any(|one| one.eq_ignore_ascii_case(tool.on_success())),
            written_events,
        })
    }
}

impl Tool {
    pub fn order_annotation(self) -> &'static str {
        if self == Tool::Helm { HELM_WEIGHT } else { WAVE }
    }

    /// The policy that deletes a hook once it has succeeded.
    pub fn on_success(self) -> &'static str {
        if self == Tool::Helm { "hook-succeeded" } else { "HookSucceeded" }
    }

    pub fn name_of(self, event: Event) -> &'static str {
        self.events().iter().find(|(_, own)| *own == event).map_or("", |(name, _)| name)
    }

    fn hook_annotation(self) -> &'static str {
        if self == Tool::Helm { "helm.sh/hook" } else { "argocd.argoproj.io/hook" }
    }

    fn events(self) -> &'static [(&'static str, Event)] {
        if self == Tool::Helm { &HELM_EVENTS } else { &ARGO_CD_EVENTS }
    }
}

/// The entries of an annotation, in lower case.
fn listed<'a>(object: &'a Value, key: &str) -> impl Iterator<Item = String> + use<'a> {
    let list = annotation(object, key).unwrap_or_default();
    list.split(',').map(|entry| entry.trim().to_ascii_lowercase())
}
