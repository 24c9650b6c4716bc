//! One request's look-ups: each object once, within limits.

pub mod answer;
mod error_text;
pub mod host;
pub mod objects;

use std::{
    any::Any,
    cell::{Cell, Ref, RefCell},
    collections::HashMap,
    rc::Rc,
    time::Duration,
};

use answer::{Answer, Cause, Limit};
use host::Host;
use objects::Lookable;

use crate::subject::{Subject, SubjectKind};

pub const MOST_OBJECTS: usize = 100;
pub const MOST_MIB: usize = 16;
/// Kubewarden denies a request that overruns its time limit, which can be as short as a second.
pub const LONGEST_WAIT: Duration = Duration::from_millis(750);

pub enum Lookup<T: ?Sized> {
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

    pub fn is_missing(&self) -> bool {
        matches!(self, Lookup::Missing)
    }
}

impl Lookup<dyn Any> {
    fn downcast<T: Any>(self) -> Lookup<T> {
        match self {
            Lookup::Found(object) => object.downcast().map_or(Lookup::Unknown, Lookup::Found),
            Lookup::Missing => Lookup::Missing,
            Lookup::Unknown => Lookup::Unknown,
        }
    }
}

impl Clone for Lookup<dyn Any> {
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
    entries: RefCell<Vec<Entry>>,
    /// Where the entries of each name are.
    positions: RefCell<HashMap<String, Vec<usize>>>,
    failures: RefCell<Vec<Failure>>,
}

struct Entry {
    name: String,
    kind: SubjectKind,
    object: Lookup<dyn Any>,
    /// What may have come from the host's cache.
    cached_json: Option<Vec<u8>>,
    ask: fn(&dyn Host, &str, &str, bool) -> Answer,
    read: fn(&Lookups, &str, &Answer) -> Lookup<dyn Any>,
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
            entries: RefCell::default(),
            positions: RefCell::default(),
            failures: RefCell::default(),
        }
    }

    /// For a caller that no API server is waiting for.
    pub fn of_any_number(self) -> Self {
        Lookups { most_objects: usize::MAX, ..self }
    }

    pub fn get<T: Lookable>(&self, name: &str) -> Lookup<T> {
        if !T::could_be_named(name) {
            return Lookup::Missing;
        }
        if let Some(known) = self.recall(T::KIND, name) {
            return known.downcast();
        }
        if self.objects.get() >= self.most_objects {
            self.note_failure(T::KIND, name, Cause::Limit(Limit::Objects));
            return Lookup::Unknown;
        }
        self.objects.set(self.objects.get() + 1);
        let answer = self.ask(T::ask, name);
        let object = read::<T>(self, name, &answer);
        let cached_json = match answer {
            Answer::Found(json) if T::IS_CACHED && self.cached => Some(json),
            _ => None,
        };
        let mut entries = self.entries.borrow_mut();
        self.positions.borrow_mut().entry(name.to_owned()).or_default().push(entries.len());
        let (name, kind) = (name.to_owned(), T::KIND);
        entries.push(Entry {
            name,
            kind,
            object: object.clone(),
            cached_json,
            ask: T::ask,
            read: read::<T>,
        });
        object.downcast()
    }

    fn recall(&self, kind: SubjectKind, name: &str) -> Option<Lookup<dyn Any>> {
        let (entries, positions) = (self.entries.borrow(), self.positions.borrow());
        let mut named = positions.get(name)?.iter().map(|position| &entries[*position]);
        named.find(|entry| entry.kind == kind).map(|entry| entry.object.clone())
    }

    /// Reads again, past the host's cache, what may have come from it. False if nothing changed.
    pub fn refresh(&mut self) -> bool {
        self.cached = false;
        let bytes = self.bytes.take();
        let mut entries = self.entries.take();
        let mut has_changed = false;
        for entry in &mut entries {
            let Some(old) = entry.cached_json.take() else { continue };
            let answer = self.ask(entry.ask, &entry.name);
            if !matches!(&answer, Answer::Found(new) if *new == old) {
                entry.object = (entry.read)(self, &entry.name, &answer);
                has_changed = true;
            }
        }
        self.entries.replace(entries);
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

    /// Only the wait for the host counts, so that the policy's own work cannot excuse a pod.
    fn ask(&self, ask: fn(&dyn Host, &str, &str, bool) -> Answer, name: &str) -> Answer {
        let is_too_much = || self.bytes.get() > MOST_MIB << 20;
        if self.waited.get() >= LONGEST_WAIT {
            return Answer::Failed(Cause::Limit(Limit::Time));
        } else if is_too_much() {
            return Answer::Failed(Cause::Limit(Limit::Bytes));
        }
        let started = self.host.elapsed();
        let answer = ask(self.host, self.namespace, name, self.cached);
        self.waited.set(self.waited.get() + self.host.elapsed().saturating_sub(started));
        if let Answer::Found(json) = &answer {
            self.bytes.set(self.bytes.get().saturating_add(json.len()));
        }
        if is_too_much() { Answer::Failed(Cause::Limit(Limit::Bytes)) } else { answer }
    }
}

fn read<T: Lookable>(lookups: &Lookups, name: &str, answer: &Answer) -> Lookup<dyn Any> {
    let (object, failure) = match answer {
        Answer::Missing => return Lookup::Missing,
        Answer::Found(json) => (T::read(json, name), Some(Cause::Other)),
        Answer::Expected { r#type, keys } => (T::expected(r#type.clone(), keys.clone()), None),
        Answer::Failed(cause) => (None, Some(*cause)),
    };
    match (object, failure) {
        (Some(object), _) => Lookup::Found(Rc::new(object)),
        (None, Some(cause)) => {
            lookups.note_failure(T::KIND, name, cause);
            Lookup::Unknown
        }
        (None, None) => Lookup::Unknown,
    }
}
