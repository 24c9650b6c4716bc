//! From Kubewarden's payload to its reply.

pub mod allow;
mod excuses;
pub mod judgement;
pub mod kinds;
mod limits;
mod old_faults;
mod pods;
mod remarks;
pub mod reply;
mod request;
pub mod review;
mod secrets;
pub mod unreadable;

use judgement::Judgement;
use reply::Reply;
use request::{About, Envelope, Payload};
use serde::de::IgnoredAny;
use unreadable::Unreadable;

use crate::{
    json::{self, Members},
    kubernetes::pod::Object,
    lookup::host::Host,
    settings::{Phase, Settings, Workloads},
};

pub fn judge(payload: &[u8], host: &dyn Host) -> Result<Judgement, Unreadable> {
    let text = str::from_utf8(payload).map_err(|_| Unreadable::because("it is not UTF-8"))?;
    // Reading the kind takes a pass over the whole text, which a sound request about a pod is spared.
    if let Ok(Payload::<Object, Settings> { request, settings }) = serde_json::from_str(text)
        && let About::Pod(kind) = request.about()
    {
        return pods::judge(text, &request, kind, &settings.unwrap_or_default(), host);
    }
    let envelope: Envelope = json::read_or_locate(text)?;
    match (envelope.request.about(), envelope.read_settings()) {
        (About::Pod(kind), Ok(settings)) => {
            let payload: Payload<Object, Settings> = json::read_or_locate(text)?;
            pods::judge(text, &payload.request, kind, &settings, host)
        }
        (About::Pod(_), Err(fault)) => {
            Err(Unreadable::because(&format!("its settings are invalid: {fault}")))
        }
        (About::Secret, Ok(settings)) if settings.phase() == Phase::Secrets => {
            secrets::judge(&envelope.request, &settings, host)
        }
        (About::Secret | About::Other, _) => Ok(Judgement::default()),
    }
}

/// Judges a payload about a Pod or a workload under these settings, in the place of its own.
pub fn judge_with_settings(
    payload: &str,
    settings: &Settings,
    host: &dyn Host,
) -> Result<Judgement, Unreadable> {
    let Payload::<Object, IgnoredAny> { request, .. } = json::read_or_locate(payload)?;
    match request.about() {
        About::Pod(kind) => pods::judge(payload, &request, kind, settings, host),
        About::Secret | About::Other => Ok(Judgement::default()),
    }
}

/// A rejection, unless what can be read of the settings says otherwise.
pub fn reply_to_unreadable(payload: &[u8], unreadable: &Unreadable) -> Reply {
    let text = String::from_utf8_lossy(payload);
    let members: Members = serde_json::from_str(&text).unwrap_or_default();
    let settings: Settings = members.lazy("settings").read().unwrap_or_default();
    let (enforcement, is_workload) = match serde_json::from_str(&text) {
        Ok(Envelope { request, .. }) => (
            settings.for_namespace(&request.namespace).enforcement,
            matches!(request.about(), About::Pod(kind) if !kind.is_pod()),
        ),
        Err(_) => (settings.for_pod(|_| false).enforcement, false),
    };
    let message = format!("The request cannot be read: {unreadable}.");
    let silence = Reply::of(&[], "", None);
    if settings.phase() == Phase::Mutate
        || (is_workload && enforcement.workloads == Workloads::Ignore)
    {
        silence
    } else if enforcement.warn_only || settings.phase() == Phase::Secrets {
        Reply { warnings: vec![limits::fit_warning(&message)], ..silence }
    } else {
        Reply { accepted: false, message: Some(message), code: Some(400), ..silence }
    }
}
