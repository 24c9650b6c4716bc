//! A Kubewarden policy that rejects or repairs pods whose pull Secrets or service account token
//! settings will not work.
//!
//! | function | takes | gives |
//! | --- | --- | --- |
//! | [`evaluate`] | Kubewarden's payload | Kubewarden's reply |
//! | [`judge`] | the same | the findings, as data |
//! | [`judge_pod`], [`audit_pod`] | a Pod or a template, and [`Settings`] | the same |
//! | [`inspect`] | the same | what the pod needs |
//!
//! None does I/O of its own: each asks a [`Host`]. So the same code runs in the WebAssembly module
//! and natively.

mod actions;
mod admission;
mod advice;
mod assessment;
mod basis;
mod check;
mod check_id;
mod checks;
mod credentials;
mod defect;
mod ecosystem;
mod facts;
mod finding;
mod impact;
mod inspection;
mod json;
mod kubernetes;
#[cfg(target_family = "wasm")]
mod kubewarden;
mod lookup;
mod reason;
mod repair;
#[cfg(feature = "schema")]
mod schema;
mod settings;
mod slim;
mod subject;
mod verdict;
mod words;

#[cfg(feature = "schema")]
#[doc(hidden)]
pub use self::schema::settings_schema;
// These are for `podcreds` and the tests, and may change in any release.
#[doc(hidden)]
pub use self::{
    actions::Actions,
    admission::{allow, judge_with_settings, kinds::PodKind},
    basis::Basis,
    credentials::Keyring,
    defect::Defect,
    ecosystem::marks::FILLER_MARKS,
    kubernetes::{api_server, is_object_name},
    lookup::error_text,
    repair::{ANNOTATION as REPAIRS_ANNOTATION, repairs_in},
    slim::slim_secret,
    words::is_a_likely_typo,
};
use self::{admission::review, verdict::Request};
pub use self::{
    admission::{
        judgement::Judgement,
        reply::{Line, Reply},
        unreadable::Unreadable,
    },
    check::{Check, Topic},
    check_id::CheckId,
    checks::CHECKS,
    defect::Standing,
    facts::pod::Stage,
    finding::{Finding, Level, Outcome},
    impact::Impact,
    inspection::{InspectedImage, Inspection, Reference, RegistryCredential, Usage, inspect},
    lookup::{
        answer::{Answer, Cause, Kind, Limit, Query},
        host::Host,
        listed::Listed,
    },
    settings::{Settings, action::Action},
    subject::{Subject, SubjectKind},
};

/// Judges Kubewarden's payload, `{"request": ..., "settings": ...}`, and puts the findings into
/// Kubewarden's reply and the host's log. The settings must have passed [`validate_settings`].
///
/// ```
/// # use pod_credentials_policy::{Answer, Host, Query};
/// # struct Empty;
/// # impl Host for Empty { fn look_up(&self, _: Query) -> Answer { Answer::Missing } }
/// let payload = br#"{"settings": {}, "request": {
///     "kind": {"kind": "Pod"}, "operation": "CREATE", "namespace": "shop",
///     "object": {"spec": {"containers": [{"name": "app", "image": "https://nginx"}]}}}}"#;
/// let reply = pod_credentials_policy::evaluate(payload, &Empty);
/// assert!(!reply.accepted);
/// assert!(reply.message.unwrap().starts_with("[image-invalid] "));
/// ```
pub fn evaluate(payload: &[u8], host: &dyn Host) -> Reply {
    match judge(payload, host) {
        Ok(judgement) => judgement.into_reply(host),
        Err(unreadable) => admission::reply_to_unreadable(payload, &unreadable),
    }
}

/// Judges the payload as [`evaluate`] does, and gives its findings whole, as data.
///
/// ```
/// use pod_credentials_policy::{CheckId, Outcome, judge};
/// # use pod_credentials_policy::{Answer, Host, Query};
/// # struct Empty;
/// # impl Host for Empty { fn look_up(&self, _: Query) -> Answer { Answer::Missing } }
///
/// let payload = br#"{"request": {
///     "kind": {"kind": "Pod"}, "operation": "CREATE", "namespace": "shop",
///     "object": {"spec": {"containers": [{"image": "nginx", "envFrom": [{"secretRef": {"name": "db"}}]}]}}}}"#;
/// let finding = &judge(payload, &Empty)?.findings[0];
/// assert_eq!((finding.check, finding.outcome), (CheckId::SecretMissing, Outcome::Warned));
/// assert_eq!(finding.subject.name, "db");
/// # Ok::<(), pod_credentials_policy::Unreadable>(())
/// ```
pub fn judge(payload: &[u8], host: &dyn Host) -> Result<Judgement, Unreadable> {
    admission::judge(payload, host)
}

/// Judges the JSON of a Pod or a template as a Pod that a person creates, and repairs it. The
/// settings `phase`, `workloads` and `enforceOn`, and the annotation `pod-credentials/allow`, are
/// about requests, and play no part.
///
/// ```
/// use pod_credentials_policy::{Settings, Stage, judge_pod};
/// # use pod_credentials_policy::{Answer, Host, Query};
/// # struct Empty;
/// # impl Host for Empty { fn look_up(&self, _: Query) -> Answer { Answer::Missing } }
///
/// let settings = Settings::parse(br#"{"images": {"public": ["docker.io/library/*"]}}"#).unwrap();
/// let pod = r#"{"spec": {"imagePullSecrets": [{"name": "absent"}], "containers": [{"image": "nginx"}]}}"#;
/// let judgement = judge_pod(pod, "shop", Stage::Template, &settings, &Empty)?;
/// assert!(judgement.is_accepted() && judgement.repaired_pod.is_some());
/// # Ok::<(), pod_credentials_policy::Unreadable>(())
/// ```
pub fn judge_pod(
    pod: &str,
    namespace: &str,
    stage: Stage,
    settings: &Settings,
    host: &dyn Host,
) -> Result<Judgement, Unreadable> {
    review::of_text(pod, namespace, stage, Request::Pod, settings, host)
}

/// Judges a Pod or a template as it stands, as an audit does: nothing is repaired, and every
/// finding rejects.
pub fn audit_pod(
    pod: &str,
    namespace: &str,
    stage: Stage,
    settings: &Settings,
    host: &dyn Host,
) -> Result<Judgement, Unreadable> {
    review::of_text(pod, namespace, stage, Request::Audit, settings, host)
}

/// Checks settings in JSON. The error gives the path and, for a misspelling, the nearest word.
pub fn validate_settings(settings: &[u8]) -> Result<(), String> {
    Settings::parse(settings).map(drop)
}

impl Settings {
    /// Reads settings in JSON, with the errors of [`validate_settings`].
    pub fn parse(json: &[u8]) -> Result<Self, String> {
        let settings =
            Settings::read(str::from_utf8(json).map_err(|_| "the settings are not UTF-8")?)?;
        settings.validate(checks::takes)?;
        Ok(settings)
    }
}
