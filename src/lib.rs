//! A Kubewarden policy that rejects or repairs pods whose pull Secrets or service account token
//! settings will not work.
//!
//! [`evaluate`] and [`judge`] do no I/O of their own: they ask a [`Host`]. So the same code runs in
//! the WebAssembly module and natively.

mod admission;
mod advice;
mod assessment;
mod check;
mod checks;
mod ecosystem;
mod facts;
mod finding;
mod inspection;
mod json;
mod kubernetes;
#[cfg(target_family = "wasm")]
mod kubewarden;
mod lookup;
mod repair;
#[cfg(feature = "schema")]
mod schema;
mod settings;
mod slim;
mod subject;
mod words;

pub use admission::{
    judgement::Judgement,
    kinds::PodKind,
    reply::{Line, Reply},
    unreadable::Unreadable,
};
pub use check::{Check, Topic};
pub use facts::pod::Stage;
pub use finding::{Finding, Level, Outcome, Standing};
pub use inspection::{InspectedImage, Inspection, Login, Reference, Usage, inspect};
pub use kubernetes::{api_server, is_object_name};
pub use lookup::{
    answer::{Answer, Cause, Kind, Limit, Query},
    host::Host,
};
pub use repair::ANNOTATION as REPAIRS_ANNOTATION;
#[cfg(feature = "schema")]
pub use schema::settings_schema;
pub use settings::action::Action;
pub use slim::slim_secret;
pub use subject::{Subject, SubjectKind};

/// All checks, in the order in which a reply lists their findings.
pub static CHECKS: &[Check] = &checks::ALL;

/// The ids of all checks, in that order.
pub const CHECK_IDS: &[&str] = &checks::IDS;

/// Judges Kubewarden's payload, `{"request": ..., "settings": ...}`, and gives its findings as data.
pub fn judge(payload: &[u8], host: &dyn Host) -> Result<Judgement, Unreadable> {
    admission::judge(payload, host)
}

/// Judges the payload, and puts the findings into Kubewarden's reply and the host's log.
pub fn evaluate(payload: &[u8], host: &dyn Host) -> Reply {
    match judge(payload, host) {
        Ok(judgement) => judgement.into_reply(host),
        Err(unreadable) => admission::reply_to_unreadable(payload, &unreadable),
    }
}

/// Checks settings in JSON. The error gives the path and, for a misspelling, the nearest word.
pub fn validate_settings(settings: &[u8]) -> Result<(), String> {
    let text = str::from_utf8(settings).map_err(|_| "the settings are not UTF-8")?;
    settings::Settings::parse(text, checks::KNOWN).map(drop)
}
