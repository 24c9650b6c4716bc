//! What a finding rests on.

/// What would have to change for a finding to go away: the columns of the manual's table of clients.
/// The greater it is, the likelier it is that the rest of the deploy makes that change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    /// The manifest itself is wrong, or asks for what the settings forbid.
    Manifest,
    /// A key is a likely typo of one that the Secret has.
    KeyTypo,
    /// A name is a likely typo of the old template's, or a Secret or account has the wrong content.
    NameTypoOrContent,
    MissingKeyOrAccount,
    /// Also anything about a Secret that a controller manages, since that may be about to change.
    MissingSecret,
}
