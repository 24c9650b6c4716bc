//! One request's look-ups: each object once, within limits.

pub mod answer;
pub mod error_text;
pub mod host;
pub mod listed;

use std::{
    cell::{Cell, Ref, RefCell},
    collections::BTreeMap,
    rc::Rc,
    time::Duration,
};

use answer::{Answer, Cause, Kind, Limit, Query};
use host::Host;
use listed::{Listed, fields_that_name_secrets};

use crate::{
    kubernetes::{account::Account, is_object_name, secret::Secret, stored::Stored},
    subject::{Subject, SubjectKind},
};

pub const MOST_OBJECTS: usize = 100;
pub const MOST_MIB: usize = 16;
/// Kubewarden denies a request that overruns its time limit, which can be as short as a second.
pub const LONGEST_WAIT: Duration = Duration::from_millis(750);

pub enum Lookup<T> {
    Found(Rc<T>),
    Missing,
    Unknown,
}

impl<T> Lookup<T> {
    pub fn found(self) -> Option<Rc<T>> {
        match self {
            Lookup::Found(object) => Some(object),
            Lookup::Missing | Lookup::Unknown => None,
        }
    }

    pub fn is_found(&self) -> bool {
        matches!(self, Lookup::Found(_))
    }

    pub fn is_missing(&self) -> bool {
        matches!(self, Lookup::Missing)
    }
}

impl<T> Clone for Lookup<T> {
    fn clone(&self) -> Self {
        match self {
            Lookup::Found(object) => Lookup::Found(Rc::clone(object)),
            Lookup::Missing => Lookup::Missing,
            Lookup::Unknown => Lookup::Unknown,
        }
    }
}

pub struct Lookups<'a> {
    pub host: &'a dyn Host,
    pub namespace: &'a str,
    cached: bool,
    most_objects: usize,
    objects: Cell<usize>,
    bytes: Cell<usize>,
    waited: Cell<Duration>,
    secrets: Memo<Secret>,
    accounts: Memo<Account>,
    /// Whether each image is absent from its registry.
    manifests: RefCell<BTreeMap<String, bool>>,
    failures: RefCell<Vec<Failure>>,
}

/// The objects of one kind that were asked for, by name.
type Memo<T> = RefCell<BTreeMap<String, Remembered<T>>>;

struct Remembered<T> {
    object: Lookup<T>,
    /// The object's text, if that may have come from the host's cache.
    cached_json: Option<Vec<u8>>,
}

/// A kind that the host looks up by name.
trait ByName: Sized {
    const KIND: Kind;

    fn from_stored(stored: &Stored) -> Self;

    /// `None` leaves an object unknown that is yet to be made.
    fn from_expectation(r#type: Option<String>, keys: Option<Vec<String>>) -> Option<Self>;
}

impl ByName for Secret {
    const KIND: Kind = Kind::Secret;

    fn from_stored(stored: &Stored) -> Self {
        Secret::of(stored)
    }

    fn from_expectation(r#type: Option<String>, keys: Option<Vec<String>>) -> Option<Self> {
        Some(Secret::expected(r#type, keys))
    }
}

impl ByName for Account {
    const KIND: Kind = Kind::ServiceAccount;

    fn from_stored(stored: &Stored) -> Self {
        Account::of(stored)
    }

    fn from_expectation(_type: Option<String>, _keys: Option<Vec<String>>) -> Option<Self> {
        None
    }
}

/// Something that stayed unknown. Of all that pass a limit, only the first is kept.
pub struct Failure {
    pub subject: Subject,
    pub cause: Cause,
}

impl<'a> Lookups<'a> {
    pub fn new(host: &'a dyn Host, namespace: &'a str, cached: bool) -> Self {
        Lookups {
            host,
            namespace,
            cached,
            most_objects: MOST_OBJECTS,
            objects: Cell::default(),
            bytes: Cell::default(),
            waited: Cell::default(),
            secrets: RefCell::default(),
            accounts: RefCell::default(),
            manifests: RefCell::default(),
            failures: RefCell::default(),
        }
    }

    /// For a caller that no API server is waiting for.
    pub fn of_any_number(self) -> Self {
        Lookups { most_objects: usize::MAX, ..self }
    }

    pub fn secret(&self, name: &str) -> Lookup<Secret> {
        self.get(&self.secrets, name)
    }

    pub fn account(&self, name: &str) -> Lookup<Account> {
        self.get(&self.accounts, name)
    }

    pub fn registry_lacks(&self, image: &str) -> bool {
        if let Some(is_absent) = self.manifests.borrow().get(image) {
            return *is_absent;
        }
        let answer = self.ask_anew(|| self.host.find_manifest(image));
        if let Answer::Failed(cause) = answer {
            self.note_failure(SubjectKind::Image, image, cause);
        }
        let is_absent = matches!(answer, Answer::Missing);
        self.manifests.borrow_mut().insert(image.to_owned(), is_absent);
        is_absent
    }

    pub fn namespace_is_being_deleted(&self) -> bool {
        let name = self.namespace;
        let answer = self.ask(|| self.host.get_namespace(name));
        let Answer::Found(json) = answer else { return false };
        Stored::read(&json, "Namespace", name)
            .is_some_and(|namespace| !namespace.metadata.deletion_timestamp.is_empty())
    }

    /// The namespace's objects of a kind, as JSON. `user` is who the server acts as.
    pub fn list(&self, listed: Listed, user: &str) -> Result<Vec<u8>, Cause> {
        let answer = self.ask(|| {
            // Without these rights, Kubewarden's list never returns.
            for verb in ["list", "watch"] {
                match self.host.may_read(listed, user, verb, self.namespace) {
                    Ok(true) => {}
                    Ok(false) => return Answer::Failed(Cause::Forbidden),
                    Err(cause) => return Answer::Failed(cause),
                }
            }
            self.host.list(listed, self.namespace, &fields_that_name_secrets(listed))
        });
        match answer {
            Answer::Found(json) => Ok(json),
            Answer::Failed(cause) => Err(cause),
            Answer::Missing | Answer::Expected { .. } => Err(Cause::Other),
        }
    }

    /// Reads again, past the host's cache, what may have come from it. False if nothing changed.
    pub fn refresh(&mut self) -> bool {
        self.cached = false;
        // An object that is read again does not count twice.
        let bytes = self.bytes.take();
        let has_changed = self.read_again(&self.secrets) | self.read_again(&self.accounts);
        self.bytes.set(bytes);
        has_changed
    }

    pub fn failures(&self) -> Ref<'_, Vec<Failure>> {
        self.failures.borrow()
    }

    pub fn note_failure(&self, kind: SubjectKind, name: &str, cause: Cause) {
        let mut failures = self.failures.borrow_mut();
        let is_noted = |failure: &Failure| {
            let stands_for_all = matches!(cause, Cause::Limit(_) | Cause::OpenHostPattern);
            (failure.subject.kind, failure.cause) == (kind, cause)
                && (stands_for_all || failure.subject.name == name)
        };
        if !failures.iter().rev().any(is_noted) {
            failures.push(Failure { subject: Subject::new(kind, name), cause });
        }
    }

    fn get<T: ByName>(&self, memo: &Memo<T>, name: &str) -> Lookup<T> {
        if let Some(known) = memo.borrow().get(name) {
            return known.object.clone();
        }
        // The host puts the name into a URL as it is, so `regcred?x=1` would find `regcred`.
        if !is_object_name(name) {
            return Lookup::Missing;
        }
        let answer = self.ask_anew(|| self.look_up(T::KIND, name));
        let object = self.read(name, &answer);
        let cached_json = match answer {
            Answer::Found(json) if self.cached => Some(json),
            _ => None,
        };
        memo.borrow_mut()
            .insert(name.to_owned(), Remembered { object: object.clone(), cached_json });
        object
    }

    fn read_again<T: ByName>(&self, memo: &Memo<T>) -> bool {
        let mut has_changed = false;
        for (name, known) in memo.borrow_mut().iter_mut() {
            let Some(old) = known.cached_json.take() else { continue };
            let answer = self.ask(|| self.look_up(T::KIND, name));
            if !matches!(&answer, Answer::Found(new) if *new == old) {
                known.object = self.read(name, &answer);
                has_changed = true;
            }
        }
        has_changed
    }

    fn look_up(&self, kind: Kind, name: &str) -> Answer {
        self.host.look_up(Query { kind, namespace: self.namespace, name, cached: self.cached })
    }

    fn read<T: ByName>(&self, name: &str, answer: &Answer) -> Lookup<T> {
        let fail = |cause: Cause| {
            self.note_failure(T::KIND.into(), name, cause);
            Lookup::Unknown
        };
        match answer {
            Answer::Missing => Lookup::Missing,
            Answer::Found(json) => match Stored::read(json, T::KIND.name(), name) {
                Some(stored) => Lookup::Found(Rc::new(T::from_stored(&stored))),
                None => fail(Cause::Other),
            },
            Answer::Expected { r#type, keys } => T::from_expectation(r#type.clone(), keys.clone())
                .map_or(Lookup::Unknown, |object| Lookup::Found(Rc::new(object))),
            Answer::Failed(cause) => fail(*cause),
        }
    }

    /// Asks about one more object.
    fn ask_anew(&self, question: impl FnOnce() -> Answer) -> Answer {
        if self.objects.get() >= self.most_objects {
            return Answer::Failed(Cause::Limit(Limit::Objects));
        }
        self.objects.set(self.objects.get() + 1);
        self.ask(question)
    }

    /// Only the wait for the host counts, so that the policy's own work cannot excuse a pod.
    fn ask(&self, question: impl FnOnce() -> Answer) -> Answer {
        let is_too_much = || self.bytes.get() > MOST_MIB << 20;
        if self.waited.get() >= LONGEST_WAIT {
            return Answer::Failed(Cause::Limit(Limit::Time));
        } else if is_too_much() {
            return Answer::Failed(Cause::Limit(Limit::Bytes));
        }
        let started = self.host.elapsed();
        let answer = question();
        self.waited.set(self.waited.get() + self.host.elapsed().saturating_sub(started));
        if let Answer::Found(json) = &answer {
            self.bytes.set(self.bytes.get().saturating_add(json.len()));
        }
        if is_too_much() { Answer::Failed(Cause::Limit(Limit::Bytes)) } else { answer }
    }
}
