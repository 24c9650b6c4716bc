//! Where an object stands in the input, and when it is created.

use serde_json::Value;

use crate::{
    json::annotation,
    report::{Identity, Place},
};

#[derive(Clone)]
pub struct Origin {
    pub identity: Identity,
    pub place: Place,
    pub hook: Option<Hook>,
}

/// An object that is created apart from the rest of its chart or application.
#[derive(Clone, Copy)]
pub struct Hook {
    pub tool: Tool,
    pub time: HookTime,
    /// Argo CD calls it the wave.
    pub weight: i64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Helm,
    ArgoCd,
}

/// The first time that a hook runs.
#[derive(Clone, Copy, PartialEq)]
pub enum HookTime {
    BeforeInstall,
    DuringInstall,
    /// It first runs in an upgrade, a test or a deletion.
    Later,
}

impl Origin {
    /// The name of the outermost chart, if Helm has told it.
    pub fn chart(&self) -> Option<&str> {
        self.place.template.as_deref()?.split('/').next()
    }

    pub fn hook_at(&self, time: HookTime) -> Option<Hook> {
        self.hook.filter(|hook| hook.time == time)
    }
}

impl Hook {
    pub fn of(object: &Value) -> Option<Self> {
        let read = |tool, key, weight_key, before: &str, during: &[&str]| {
            let events: Vec<&str> = annotation(object, key)?.split(',').map(str::trim).collect();
            let has = |wanted: &&str| events.iter().any(|event| event.eq_ignore_ascii_case(wanted));
            let time = if has(&before) {
                HookTime::BeforeInstall
            } else if during.iter().any(has) {
                HookTime::DuringInstall
            } else {
                HookTime::Later
            };
            let weight = annotation(object, weight_key).and_then(|weight| weight.parse().ok());
            Some(Hook { tool, time, weight: weight.unwrap_or(0) })
        };
        read(Tool::Helm, "helm.sh/hook", "helm.sh/hook-weight", "pre-install", &["post-install"])
            .or_else(|| {
                let (key, wave) = ("argocd.argoproj.io/hook", "argocd.argoproj.io/sync-wave");
                read(Tool::ArgoCd, key, wave, "PreSync", &["Sync", "PostSync"])
            })
    }
}
