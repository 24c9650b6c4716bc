//! Sending a wrong password once, since a few in a row can lock an account, without blaming good
//! credentials for the one repository that it may not pull.
//!
//! A 401 for a repository can mean either. So credentials are first put to a *trial*: one request that
//! needs no rights, whose refusal stands for every repository. The same request without credentials
//! shows beforehand whether the trial is fair. Where none is, each repository is asked by itself.

use std::sync::{Arc, Mutex, PoisonError};

use reqwest::{StatusCode, Url};

use super::{
    back_off::{BackOff, Clock},
    challenge::Challenge,
    client::{Authorization, Call, Client, Reply},
    exchange::{self, Challenged},
    password_turns::PasswordTurns,
};
use crate::{
    evaluate::registries::{RegistryAnswer, RegistryCredential},
    threads::Memo,
};

pub struct Credentials {
    /// These two are shared with every renewal.
    memory: Arc<BackOff<Attempt, Reception>>,
    passwords: Arc<PasswordTurns>,
    anonymous_trials: Memo<Gate, AnonymousTrial>,
    trials: Memo<Attempt, Reception>,
    /// The tags of a repository take turns, so that only the first meets with a refusal.
    turns: Memo<Attempt, Arc<Mutex<()>>>,
}

/// A host and its challenge. One host may keep several sets of accounts, under several realms.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Gate {
    origin: String,
    challenge: Challenge,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Attempt {
    gate: Gate,
    credential: RegistryCredential,
    asks_for: Goal,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Goal {
    /// The trial that names no repository: `/v2/`, or a token without a scope.
    Entry,
    /// The trial that asks for a token which anyone is given.
    FreeToken,
    Repository(String),
}

#[derive(Clone, Copy, PartialEq)]
enum Reception {
    Accepted,
    Refused,
    /// A 403, which good credentials may get as well as wrong ones.
    Forbidden,
    Unclear,
}

/// What [`Goal::Entry`] comes to without credentials.
#[derive(Clone, Copy, PartialEq)]
enum AnonymousTrial {
    Granted,
    Refused(StatusCode),
    /// The answer is not one that credentials would change.
    Meaningless,
    Failed,
}

impl Credentials {
    pub fn new(clock: Clock) -> Self {
        Self::remembering(
            Arc::new(BackOff::new(clock.clone())),
            Arc::new(PasswordTurns::new(clock)),
        )
    }

    pub fn renewed(&self) -> Self {
        self.memory.begin_a_round();
        Self::remembering(Arc::clone(&self.memory), Arc::clone(&self.passwords))
    }

    fn remembering(
        memory: Arc<BackOff<Attempt, Reception>>,
        passwords: Arc<PasswordTurns>,
    ) -> Self {
        Credentials {
            memory,
            passwords,
            anonymous_trials: Memo::default(),
            trials: Memo::default(),
            turns: Memo::default(),
        }
    }

    pub fn ask(
        &self,
        client: &Client,
        challenged: &Challenged,
        credential: &RegistryCredential,
    ) -> RegistryAnswer {
        let is_bearer = matches!(challenged.challenge, Challenge::Bearer(_));
        if is_bearer && challenged.anonymous_grant.is_none() {
            // The token service gave no answer, and waiting for it again would only take longer.
            return challenged.anonymous.clone();
        }
        let gate = Gate {
            origin: challenged.at.origin().ascii_serialization(),
            challenge: challenged.challenge.without_scope(),
        };
        Asking { credentials: self, client, challenged, gate, credential }.answer()
    }
}

/// One credential's request for one manifest.
struct Asking<'a> {
    credentials: &'a Credentials,
    client: &'a Client,
    challenged: &'a Challenged,
    gate: Gate,
    credential: &'a RegistryCredential,
}

impl Asking<'_> {
    fn answer(&self) -> RegistryAnswer {
        match self.entry() {
            Reception::Accepted => match self.meet() {
                RegistryAnswer::CredentialsRefused => RegistryAnswer::Denied,
                answer => answer,
            },
            Reception::Refused => self.with_a_refused_credential(),
            _ if self.has_free_token() && self.trial(Goal::FreeToken) == Reception::Refused => {
                RegistryAnswer::CredentialsRefused
            }
            _ => self.for_this_repository(),
        }
    }

    /// The reception at [`Goal::Entry`], where that is a fair trial.
    fn entry(&self) -> Reception {
        let is_fair = match (self.anonymous_trial(), &self.gate.challenge) {
            // A passing fault must not set refused credentials free.
            (AnonymousTrial::Failed, _) => {
                let known = self.credentials.memory.last_answer(&self.attempt(Goal::Entry));
                return known.unwrap_or(Reception::Unclear);
            }
            (AnonymousTrial::Meaningless, _) => false,
            (AnonymousTrial::Granted, _) | (_, Challenge::Basic { .. }) => true,
            // A service that answers otherwise once it has a scope may refuse all who name none.
            (AnonymousTrial::Refused(status), Challenge::Bearer(service)) => {
                self.challenged.anonymous_grant == Some(status) || service.is_harbor()
            }
        };
        if is_fair { self.trial(Goal::Entry) } else { Reception::Unclear }
    }

    /// Some token services take wrong credentials for none, so they still pull what anyone may.
    fn with_a_refused_credential(&self) -> RegistryAnswer {
        let anonymous = &self.challenged.anonymous;
        match anonymous {
            RegistryAnswer::Given | RegistryAnswer::NoSuchManifest => {
                match self.trial(Goal::FreeToken) {
                    Reception::Accepted => anonymous.clone(),
                    Reception::Refused | Reception::Forbidden => RegistryAnswer::CredentialsRefused,
                    Reception::Unclear => self.for_this_repository(),
                }
            }
            // The repository may be open to anyone.
            RegistryAnswer::Unknown(_) if self.has_free_token() => anonymous.clone(),
            _ => RegistryAnswer::CredentialsRefused,
        }
    }

    fn for_this_repository(&self) -> RegistryAnswer {
        let attempt = self.attempt(Goal::Repository(self.challenged.repository.clone()));
        let turn = self.credentials.turns.get(&attempt, Arc::default);
        let _turn = turn.lock().unwrap_or_else(PoisonError::into_inner);
        if self.credentials.memory.recall(&attempt).is_some() {
            return RegistryAnswer::CredentialsRefused;
        }
        let answer = self.meet();
        match answer {
            RegistryAnswer::CredentialsRefused => {
                self.credentials.memory.keep(attempt, Reception::Refused)
            }
            RegistryAnswer::Unknown(_) => {}
            _ => self.credentials.memory.forget(&attempt),
        }
        answer
    }

    fn meet(&self) -> RegistryAnswer {
        let request = || self.challenged.meet(self.client, self.credential);
        let is_no = |answer: &_| {
            matches!(answer, RegistryAnswer::CredentialsRefused | RegistryAnswer::Denied)
        };
        self.credentials.passwords.send(&self.gate.origin, self.credential, request, is_no)
    }

    fn trial(&self, goal: Goal) -> Reception {
        let Credentials { memory, trials, .. } = self.credentials;
        let attempt = self.attempt(goal);
        trials.get(&attempt, || {
            memory.recall(&attempt).unwrap_or_else(|| {
                let reception = self.reception(&attempt.asks_for);
                let has_no_entry =
                    || memory.last_answer(&self.attempt(Goal::Entry)) == Some(Reception::Refused);
                match reception {
                    Reception::Unclear => {}
                    // Good credentials may be revoked at any time, and are tried in each round.
                    Reception::Accepted if attempt.asks_for == Goal::Entry || !has_no_entry() => {
                        memory.forget(&attempt);
                    }
                    _ => memory.keep(attempt.clone(), reception),
                }
                reception
            })
        })
    }

    fn reception(&self, goal: &Goal) -> Reception {
        let request = || self.send(goal, Some(self.credential)).ok();
        // Harbor gives a free token for a wrong password too.
        let may_be_a_refusal = |reply: &Option<Reply>| {
            *goal == Goal::FreeToken
                || reply.as_ref().is_none_or(|reply| !reply.status.is_success())
        };
        let reply = self.credentials.passwords.send(
            &self.gate.origin,
            self.credential,
            request,
            may_be_a_refusal,
        );
        let Some(reply) = reply.filter(|reply| !reply.has_left && !reply.is_web_page()) else {
            return Reception::Unclear;
        };
        match reply.status {
            status if status.is_success() => Reception::Accepted,
            StatusCode::UNAUTHORIZED => Reception::Refused,
            // What needs no credentials and names no repository is not refused for a lack of rights.
            StatusCode::FORBIDDEN if self.anonymous_trial() == AnonymousTrial::Granted => {
                Reception::Refused
            }
            StatusCode::FORBIDDEN => Reception::Forbidden,
            _ => Reception::Unclear,
        }
    }

    fn anonymous_trial(&self) -> AnonymousTrial {
        self.credentials.anonymous_trials.get(&self.gate, || {
            let reply = self.send(&Goal::Entry, None).ok();
            let Some(reply) = reply.filter(|reply| !reply.status.is_server_error()) else {
                return AnonymousTrial::Failed;
            };
            let is_same_gate =
                Challenge::among(&reply.challenges).is_ok_and(|it| it == self.gate.challenge);
            match (&self.gate.challenge, reply.status.as_u16()) {
                _ if reply.has_left || reply.is_web_page() => AnonymousTrial::Meaningless,
                (Challenge::Basic { .. }, 401) if is_same_gate => {
                    AnonymousTrial::Refused(reply.status)
                }
                (Challenge::Bearer(_), 200..300) => AnonymousTrial::Granted,
                (Challenge::Bearer(_), 401 | 403) => AnonymousTrial::Refused(reply.status),
                _ => AnonymousTrial::Meaningless,
            }
        })
    }

    fn send(&self, goal: &Goal, credential: Option<&RegistryCredential>) -> Result<Reply, String> {
        match &self.challenged.challenge {
            Challenge::Basic { .. } => {
                let root = Url::parse(&format!("{}/v2/", self.gate.origin));
                let root = root.map_err(|error| error.to_string())?;
                let authorization = credential.map_or(Authorization::None, Authorization::Basic);
                self.client.call(Call::GetJson, &root, authorization)
            }
            Challenge::Bearer(service) => {
                let repository = (*goal != Goal::Entry).then_some(&*self.challenged.repository);
                exchange::ask_for_token(self.client, service, repository, credential)
            }
        }
    }

    fn has_free_token(&self) -> bool {
        self.challenged.anonymous_grant.is_some_and(|status| status.is_success())
    }

    fn attempt(&self, asks_for: Goal) -> Attempt {
        Attempt { gate: self.gate.clone(), credential: self.credential.clone(), asks_for }
    }
}
