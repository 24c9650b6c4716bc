//! What is true of a pod in its namespace. Each answer is worked out when it is first asked for, so
//! a check that is ignored costs no look-up. Checks and repairs both ask here.

pub mod api_token;
mod basis;
pub mod coverage;
pub mod expected_files;
pub mod lateness;
pub mod pod;
pub mod pulls;
pub mod secret_change;
pub mod secret_files;
pub mod secrets;
mod token_hints;
pub mod tokens;
pub mod update;
pub mod variables;

use std::{cell::OnceCell, rc::Rc};

use rustc_hash::{FxHashMap, FxHashSet};

use coverage::MissingCredentials;
use pod::Pod;
use pulls::{PullList, Pulls};
use tokens::Need;
use update::{DroppedNames, LostCredential};
use variables::{Importers, UnusualVariable};

use crate::{
    basis::Basis,
    kubernetes::{
        account::Account,
        files::Files,
        pod::{Metadata, Spec},
        secret_use::UsedSecret,
        token::TokenView,
    },
    lookup::{Lookup, Lookups},
    settings::for_pod::PodSettings,
    subject::Subject,
};

pub struct Facts<'a> {
    pub pod: Pod<'a>,
    pub settings: &'a PodSettings<'a>,
    pub lookups: &'a Lookups<'a>,
    pub pulls: Rc<Pulls<'a>>,
    account: OnceCell<Option<Rc<Account>>>,
    own_pull_list: OnceCell<PullList>,
    account_pull_list: OnceCell<PullList>,
    missing_credentials: OnceCell<Vec<MissingCredentials>>,
    may_lack_credentials: OnceCell<bool>,
    pulls_nothing: OnceCell<bool>,
    basis_of_the_pull_list: OnceCell<Basis>,
    used_secrets: OnceCell<Vec<UsedSecret<'a>>>,
    files: OnceCell<Files<'a>>,
    importers: OnceCell<Vec<Importers<'a>>>,
    imports_too_many: OnceCell<bool>,
    unusual_variables: OnceCell<Vec<UnusualVariable<'a>>>,
    token_views: OnceCell<Vec<TokenView<'a>>>,
    token_needs: OnceCell<Vec<Need>>,
    dropped_names: OnceCell<DroppedNames>,
    lost_credentials: OnceCell<Vec<LostCredential>>,
    /// The keys of each Secret that are mounted as a token.
    token_sources: OnceCell<FxHashMap<&'a str, FxHashSet<&'a str>>>,
}

impl<'a> Facts<'a> {
    pub fn new(pod: Pod<'a>, settings: &'a PodSettings<'a>, lookups: &'a Lookups<'a>) -> Self {
        Facts::with_pulls(pod, settings, lookups, Rc::new(Pulls::new(pod, settings, lookups)))
    }

    /// The facts of the repaired pod. What a repair cannot change is kept.
    pub fn after_repair<'b>(&self, pod: Pod<'b>, new_list: Option<&PullList>) -> Facts<'b>
    where
        'a: 'b,
    {
        let pulls: Rc<Pulls<'a>> = Rc::clone(&self.pulls);
        Facts {
            own_pull_list: match new_list {
                Some(list) => list.clone().into(),
                None => self.own_pull_list.clone(),
            },
            account_pull_list: self.account_pull_list.clone(),
            ..Facts::with_pulls(pod, self.settings, self.lookups, pulls)
        }
    }

    fn with_pulls(
        pod: Pod<'a>,
        settings: &'a PodSettings<'a>,
        lookups: &'a Lookups<'a>,
        pulls: Rc<Pulls<'a>>,
    ) -> Self {
        Facts {
            pod,
            settings,
            lookups,
            pulls,
            account: OnceCell::new(),
            own_pull_list: OnceCell::new(),
            account_pull_list: OnceCell::new(),
            missing_credentials: OnceCell::new(),
            may_lack_credentials: OnceCell::new(),
            pulls_nothing: OnceCell::new(),
            basis_of_the_pull_list: OnceCell::new(),
            used_secrets: OnceCell::new(),
            files: OnceCell::new(),
            importers: OnceCell::new(),
            imports_too_many: OnceCell::new(),
            unusual_variables: OnceCell::new(),
            token_views: OnceCell::new(),
            token_needs: OnceCell::new(),
            dropped_names: OnceCell::new(),
            lost_credentials: OnceCell::new(),
            token_sources: OnceCell::new(),
        }
    }

    pub fn spec(&self) -> &'a Spec<'a> {
        &self.pod.object.spec
    }

    pub fn metadata(&self) -> &'a Metadata<'a> {
        &self.pod.object.metadata
    }

    /// `None` if it is unknown. One that does not exist is empty.
    pub fn account(&self) -> Option<&Account> {
        let read = || match self.lookups.account(self.spec().account_name()) {
            Lookup::Found(account) => Some(account),
            Lookup::Missing => Some(Rc::default()),
            Lookup::Unknown => None,
        };
        self.account.get_or_init(read).as_deref()
    }

    pub fn absent_account(&self) -> Option<Subject> {
        let name = self.spec().account_name();
        self.lookups.account(name).is_missing().then(|| Subject::account(name))
    }
}
