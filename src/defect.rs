//! What a check sees. The verdict makes a finding of it.

use std::borrow::Cow;

use crate::{basis::Basis, check_id::CheckId, impact::Impact, subject::Subject};

/// One thing that is wrong, before it is decided what comes of it. No field holds a Secret's value.
pub struct Defect {
    pub subject: Subject,
    /// One sentence that names the object and what is wrong.
    pub problem: String,
    /// What to do, in sentences.
    pub fix: Cow<'static, str>,
    /// A command that can be pasted into a shell once its capitalised placeholders are filled in.
    pub command: Option<String>,
    /// The object that does not exist, if its arrival could fix this.
    pub absent: Option<Subject>,
    /// What it does to the pod, if that is not what its check declares.
    pub impact: Option<Impact>,
    pub standing: Standing,
    pub basis: Basis,
    /// The defect is about a pull Secret, and nothing proves that any image needs credentials.
    pub image_may_be_public: bool,
    /// Only a selector says that the pod needs what it lacks, so it may well run.
    pub rests_on_a_selector: bool,
    /// The defect leaves a pod under `tokens.forbidden` unchecked, which its author may not allow.
    pub bears_on_a_forbidden_token: bool,
    /// A check that reports the same fault in better words.
    pub yields_to: Option<CheckId>,
    /// A check that this may have kept from seeing a fault.
    pub may_hide: Option<CheckId>,
}

/// How far a finding may be held against the pod.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Standing {
    Firm,
    /// Firm, but something that could not be read might have served for a repair.
    PerhapsRepairable,
    /// The pod runs in spite of it, or may well do so: `fix-or-reject` only warns.
    PodStillRuns,
    /// About a Secret that is expected after the pod: it only warns.
    Late,
    /// Something that cannot be seen from here may excuse it: it only warns.
    Doubtful,
    /// Something that could not be read might excuse it: it only warns.
    Unconfirmed,
}

impl Defect {
    pub fn new(subject: Subject, problem: String, fix: impl Into<Cow<'static, str>>) -> Self {
        Defect {
            subject,
            problem,
            fix: fix.into(),
            command: None,
            absent: None,
            impact: None,
            standing: Standing::Firm,
            basis: Basis::Manifest,
            image_may_be_public: false,
            rests_on_a_selector: false,
            bears_on_a_forbidden_token: false,
            yields_to: None,
            may_hide: None,
        }
    }
}
