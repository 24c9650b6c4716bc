//! From Kubewarden's payload to its reply.

mod enforcement;
pub mod judgement;
pub mod kinds;
mod limits;
pub mod pods;
pub mod reply;
mod request;
mod secrets;
pub mod unreadable;

use judgement::Judgement;
use reply::Reply;
use request::{Envelope, Payload};
use unreadable::Unreadable;

use crate::{
    checks,
    json::Members,
    kubernetes::pod::Object,
    lookup::host::Host,
    settings::{Phase, Settings, Workloads},
};

pub fn judge(payload: &[u8], host: &dyn Host) -> Result<Judgement, Unreadable> {
    let text = str::from_utf8(payload).map_err(|_| Unreadable::because("it is not UTF-8"))?;
    // Nearly every request is about a pod, so it is read as one at once.
    let error = match serde_json::from_str::<Payload<Object>>(text) {
        Ok(payload) => match payload.request.pod_kind() {
            Some(kind) => return pods::judge(text, &payload, kind, host),
            None if !payload.request.is_about_a_secret() => return Ok(Judgement::default()),
            None => None,
        },
        Err(error) => Some(error),
    };
    match (serde_json::from_str::<Envelope>(text), error) {
        (Ok(payload), _) if payload.request.is_about_a_secret() => secrets::judge(&payload, host),
        (Ok(payload), Some(error)) if payload.request.pod_kind().is_some() => {
            Err(Unreadable::at(text, &error))
        }
        // The `spec` of another kind may have any shape.
        (Ok(_), _) => Ok(Judgement::default()),
        (Err(_), Some(error)) | (Err(error), None) => Err(Unreadable::at(text, &error)),
    }
}

/// A rejection, unless what can be read of the settings says otherwise.
pub fn reply_to_unreadable(payload: &[u8], unreadable: &Unreadable) -> Reply {
    let text = String::from_utf8_lossy(payload);
    let members: Members = serde_json::from_str(&text).unwrap_or_default();
    let given = members.get("settings").and_then(|settings| read_settings(settings.get()).ok());
    let mut settings = given.unwrap_or_default();
    let mut is_workload = false;
    if let Ok(Envelope { request, .. }) = serde_json::from_str(&text) {
        settings.apply_overrides(&|selector| selector.matches_every_pod_in(&request.namespace));
        is_workload = request.pod_kind().is_some_and(|kind| !kind.is_pod());
    }
    let message = format!("The request cannot be read: {unreadable}.");
    let silence = Reply::of(&[]);
    if settings.phase() == Phase::Mutate
        || (is_workload && settings.workloads() == Workloads::Ignore)
    {
        silence
    } else if settings.warn_only() || settings.phase() == Phase::Secrets {
        Reply { warnings: vec![limits::fit_warning(&message)], ..silence }
    } else {
        Reply { accepted: false, message: Some(message), code: Some(400), ..silence }
    }
}

fn read_settings(text: &str) -> Result<Settings, Unreadable> {
    Settings::parse(text, checks::KNOWN)
        .map_err(|fault| Unreadable::because(&["its settings are invalid: ", &fault].concat()))
}
