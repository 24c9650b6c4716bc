//! One request's look-ups: each object once, within limits.

use std::{
    cell::{Cell, Ref, RefCell},
    collections::BTreeMap,
    rc::Rc,
    time::{Duration, SystemTime},
};

use super::{
    Host, Kind, Query,
    failure::{self, Cause, Error},
};
use crate::kubelet::{
    is_object_name,
    objects::{Account, Secret, Stored},
};

pub const MOST_OBJECTS: usize = 100;
/// Kubewarden denies a request that overruns its time limit, which can be as short as a second.
pub const DEADLINE: Duration = Duration::from_millis(750);

#[derive(Clone)]
pub enum Answer<T> {
    Found(T),
    Missing,
    Unknown,
}

impl<T> Answer<T> {
    pub fn found(self) -> Option<T> {
        match self {
            Answer::Found(object) => Some(object),
            _ => None,
        }
    }
}

/// What was asked for: an object of some kind, or with `None` an image.
pub type Subject = Option<Kind>;

type Memo<T> = RefCell<BTreeMap<String, Answer<T>>>;

pub struct Lookups<'a> {
    host: &'a dyn Host,
    namespace: &'a str,
    cached: bool,
    asked: Cell<usize>,
    secrets: Memo<Rc<Secret>>,
    accounts: Memo<Rc<Account>>,
    manifests: Memo<()>,
    failures: RefCell<Vec<Failure>>,
}

/// The names that stayed unknown for one reason.
pub struct Failure {
    pub cause: Cause,
    pub subject: Subject,
    pub names: Vec<String>,
}

impl<'a> Lookups<'a> {
    pub fn new(host: &'a dyn Host, namespace: &'a str, cached: bool) -> Self {
        Lookups {
            host,
            namespace,
            cached,
            asked: Cell::new(0),
            secrets: Memo::default(),
            accounts: Memo::default(),
            manifests: Memo::default(),
            failures: RefCell::default(),
        }
    }

    pub fn secret(&self, name: &str) -> Answer<Rc<Secret>> {
        self.once(&self.secrets, Some(Kind::Secret), name, || self.get(Kind::Secret, name))
    }

    pub fn account(&self, name: &str) -> Answer<Rc<Account>> {
        self.once(&self.accounts, Some(Kind::ServiceAccount), name, || {
            self.get(Kind::ServiceAccount, name)
        })
    }

    pub fn manifest(&self, image: &str) -> Answer<()> {
        self.once(&self.manifests, None, image, || {
            self.ask(None, image, || {
                self.host
                    .find_manifest(image)
                    .map_err(|error| failure::of_manifest(&format!("{error:#}")))
            })
        })
    }

    pub fn now(&self) -> SystemTime {
        self.host.now()
    }

    /// Reads again, past the host's cache, what may have come from it. False if nothing did.
    pub fn refresh(&mut self) -> bool {
        std::mem::take(&mut self.cached)
            && (self.read_again(&self.secrets, Kind::Secret)
                | self.read_again(&self.accounts, Kind::ServiceAccount))
    }

    pub fn failures(&self) -> Ref<'_, Vec<Failure>> {
        self.failures.borrow()
    }

    pub fn note_failure(&self, cause: Cause, subject: Subject, name: &str) {
        let mut failures = self.failures.borrow_mut();
        match failures
            .iter_mut()
            .find(|failure| (failure.cause, failure.subject) == (cause, subject))
        {
            Some(failure) => failure.names.push(name.to_owned()),
            None => failures.push(Failure { cause, subject, names: vec![name.to_owned()] }),
        }
    }

    fn once<T: Clone>(
        &self,
        memo: &Memo<T>,
        subject: Subject,
        name: &str,
        ask: impl FnOnce() -> Answer<T>,
    ) -> Answer<T> {
        if let Some(answer) = memo.borrow().get(name) {
            return answer.clone();
        }
        // The host puts the name into a URL as it is, so `regcred?x=1` would find `regcred`.
        if subject.is_some() && !is_object_name(name) {
            return Answer::Missing;
        }
        let answer = if self.asked.replace(self.asked.get() + 1) < MOST_OBJECTS {
            ask()
        } else {
            self.note_failure(Cause::TooMany, subject, name);
            Answer::Unknown
        };
        memo.borrow_mut().insert(name.to_owned(), answer.clone());
        answer
    }

    fn read_again<T: for<'b> TryFrom<Stored<'b>>>(&self, memo: &Memo<Rc<T>>, kind: Kind) -> bool {
        let mut any = false;
        for (name, answer) in
            memo.borrow_mut().iter_mut().filter(|(_, answer)| matches!(answer, Answer::Found(_)))
        {
            *answer = self.get(kind, name);
            any = true;
        }
        any
    }

    fn get<T: for<'b> TryFrom<Stored<'b>>>(&self, kind: Kind, name: &str) -> Answer<Rc<T>> {
        self.ask(Some(kind), name, || {
            let query = Query { kind, namespace: self.namespace, name, cached: self.cached };
            let bytes = self
                .host
                .get(query)
                .map_err(|error| failure::of_object(&query, &format!("{error:#}")))?;
            let stored = str::from_utf8(&bytes)
                .ok()
                .and_then(|text| serde_json::from_str::<Stored>(text).ok());
            stored
                .and_then(|stored| T::try_from(stored).ok())
                .map(Rc::new)
                .ok_or(Error::Failed(Cause::Other))
        })
    }

    fn ask<T>(
        &self,
        subject: Subject,
        name: &str,
        call: impl FnOnce() -> Result<T, Error>,
    ) -> Answer<T> {
        match if self.host.elapsed() < DEADLINE {
            call()
        } else {
            Err(Error::Failed(Cause::TooSlow))
        } {
            Ok(found) => Answer::Found(found),
            Err(Error::Missing) => Answer::Missing,
            Err(Error::Promised) => Answer::Unknown,
            Err(Error::Failed(cause)) => {
                self.note_failure(cause, subject, name);
                Answer::Unknown
            }
        }
    }
}
