//! What a fault in a Secret or account rests on.

use super::Facts;
use crate::{
    basis::Basis,
    ecosystem::marks,
    kubernetes::is_object_name,
    subject::{Subject, SubjectKind},
};

impl Facts<'_> {
    /// For what a Secret holds.
    pub fn basis_of_content(&self, secret: &str) -> Basis {
        if self.is_managed(secret) { Basis::MissingSecret } else { Basis::NameTypoOrContent }
    }

    /// For the lack of credentials that any Secret of the pod's list, or its account, could gain.
    pub fn basis_of_the_pull_list(&self) -> Basis {
        *self.basis_of_the_pull_list.get_or_init(|| {
            let secrets = self.pull_list().secrets.iter();
            let bases = secrets.map(|secret| self.basis_of_content(&secret.name));
            bases.max().unwrap_or(Basis::NameTypoOrContent)
        })
    }

    /// For a Secret, key or account that is absent, and is no likely typo.
    pub fn basis_of_absence(&self, absent: &Subject) -> Basis {
        match (absent.kind, &absent.key) {
            _ if !is_object_name(&absent.name) => Basis::Manifest,
            (SubjectKind::Secret, None) => Basis::MissingSecret,
            (SubjectKind::Secret, Some(_)) => self.basis_of_an_absent_key(&absent.name),
            _ => Basis::MissingKeyOrAccount,
        }
    }

    pub fn basis_of_an_absent_key(&self, secret: &str) -> Basis {
        if self.is_managed(secret) { Basis::MissingSecret } else { Basis::MissingKeyOrAccount }
    }

    fn is_managed(&self, secret: &str) -> bool {
        self.secret(secret).found().is_some_and(|secret| marks::is_managed(&secret))
    }
}
