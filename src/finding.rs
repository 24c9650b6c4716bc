//! What a check reports.

use crate::check::Check;

pub struct Finding {
    pub check: Check,
    /// One sentence that names the object and what is wrong.
    pub problem: String,
    /// What to do, in sentences of which the last ones may be cut from a warning.
    pub cure: String,
    pub standing: Standing,
    /// What would mend it. Whether that is done is for the plan to say.
    pub repair: Option<Repair>,
}

/// How far a finding may be held against the pod.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Firm,
    /// The pod runs in spite of it, or may well do so: `fix-or-reject` only warns.
    Harmless,
    /// About a Secret that is expected after the pod: it only warns.
    Late,
    /// Something that could not be read might excuse it: it only warns.
    Unconfirmed,
    /// Rejects whatever its check's action is.
    Binding,
}

pub enum Repair {
    DropPullSecret(String),
    AppendPullSecret { name: String, image: usize },
    MountToken,
    RemoveToken,
}

impl Finding {
    pub fn new(check: Check, problem: String, cure: impl Into<String>) -> Self {
        Finding { check, problem, cure: cure.into(), standing: Standing::Firm, repair: None }
    }

    pub fn standing(self, standing: Standing) -> Self {
        Finding { standing, ..self }
    }

    pub fn repair(self, repair: Option<Repair>) -> Self {
        Finding { repair, ..self }
    }
}
