use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    time::{Duration, Instant},
};

use super::{
    client,
    http::{Handler, Request, Response, Server},
    registry::{self, LIMITED, PULLER},
};
use crate::{
    evaluate::registries::{
        Manifest, Registries, RegistryAnswer,
        RegistryAnswer::{CredentialsRefused, Denied, Given, Unknown},
        RegistryCredential,
    },
    live::registry::RegistryClient,
    threads,
};

const WRONG: &str = "puller:wrong";
const PRIVATE: [&str; 4] = ["a", "b", "team/c", "team/d"];
const HOUR: Duration = Duration::from_secs(60 * 60);

/// A registry, and a client whose clock moves only between its rounds.
struct Rounds {
    registry: Server,
    credentials_go_to: Server,
    client: RegistryClient,
    now: Arc<Mutex<Instant>>,
}

impl Rounds {
    fn new(registry: Server, credentials_go_to: Server) -> Self {
        let now = Arc::new(Mutex::new(Instant::now()));
        let read = Arc::clone(&now);
        let client = RegistryClient::with(client(HOUR), Arc::new(move || *read.lock().unwrap()));
        Rounds { registry, credentials_go_to, client, now }
    }

    fn basic(handler: impl Handler) -> Self {
        let server = Server::tls(handler);
        Self::new(server.clone(), server)
    }

    fn bearer(service: &'static str, token_service: impl Handler) -> Self {
        let tokens = Server::tls(token_service);
        Self::new(Server::tls(registry::bearer_of(service, registry::realm_of(&tokens))), tokens)
    }

    /// The next round begins an hour later.
    fn round(&mut self, credential: &str, repositories: &[&str]) -> Vec<RegistryAnswer> {
        let (user, password) = credential.split_once(':').unwrap();
        let credential = RegistryCredential { user: user.into(), password: password.into() };
        let answers = threads::map(repositories, |path| {
            let host = self.registry.address.to_string();
            let manifest = Manifest { host, path: path.to_string(), reference: "1".to_owned() };
            self.client.ask(&manifest, Some(&credential))
        });
        *self.now.lock().unwrap() += HOUR;
        self.client = self.client.renewed().unwrap();
        answers
    }

    fn times_sent(&self, credential: &str) -> usize {
        self.credentials_go_to.count(|request| request.credential().as_deref() == Some(credential))
    }
}

#[test]
fn a_wrong_password_is_sent_ever_more_seldom_but_at_least_once_a_day() {
    let members_only = |request: &Request| match request.credential() {
        Some(_) => registry::token_service(request),
        None => Response::empty(401),
    };
    for mut rounds in [
        Rounds::basic(registry::basic),
        Rounds::bearer("test", registry::token_service),
        Rounds::bearer("test", members_only),
        Rounds::bearer("test", registry::wanting_a_scope(401)),
        Rounds::bearer("test", registry::wanting_a_scope(400)),
        Rounds::bearer(registry::HARBOR, registry::harbor_token_service),
    ] {
        let sends = |_: &u32| {
            let before = rounds.times_sent(WRONG);
            assert_eq!(rounds.round(WRONG, &PRIVATE[..2]), [const { CredentialsRefused }; 2]);
            assert!(rounds.times_sent(WRONG) <= before + 1);
            rounds.times_sent(WRONG) > before
        };
        assert_eq!(Vec::from_iter((1..=55).filter(sends)), [1, 3, 7, 15, 31, 55]);
        assert_eq!(rounds.round(PULLER, &PRIVATE), [const { Given }; 4]);
    }
}

#[test]
fn refused_credentials_are_sent_once_more_for_all_that_is_public() {
    for (mut rounds, public) in [
        (Rounds::bearer("test", registry::token_service), CredentialsRefused),
        (Rounds::bearer(registry::HARBOR, registry::harbor_token_service), Given),
    ] {
        for _ in 0..2 {
            let answers = rounds.round(WRONG, &["public/a", "public/b", "c"]);
            assert_eq!(answers, [public.clone(), public.clone(), CredentialsRefused]);
        }
        assert_eq!(rounds.times_sent(WRONG), 2);
    }
}

#[test]
fn with_no_fair_trial_a_wrong_password_is_sent_once_for_each_repository() {
    let mut rounds = Rounds::basic(|request: &Request| match request.path.as_str() {
        "/v2/" => Response::empty(200),
        _ => registry::basic(request),
    });
    for _ in 0..2 {
        assert_eq!(rounds.round(WRONG, &PRIVATE), [const { CredentialsRefused }; 4]);
    }
    assert_eq!(rounds.times_sent(WRONG), PRIVATE.len());
}

#[test]
fn a_renewal_forgets_a_lack_of_rights_and_a_limit() {
    for (status, is_limit) in [(401, false), (403, false), (429, true)] {
        let is_fixed = Arc::new(AtomicBool::new(false));
        let has_been_fixed = Arc::clone(&is_fixed);
        let mut rounds = Rounds::basic(move |request: &Request| {
            let is_pull = request.credential().is_some() && request.path.contains("/manifests/");
            match is_pull && !has_been_fixed.load(SeqCst) {
                true => Response::empty(status),
                false => registry::basic(request),
            }
        });
        let first = if is_limit { Unknown("it limits requests (429)".to_owned()) } else { Denied };
        assert_eq!(rounds.round(LIMITED, &["team/a"]), [first]);
        is_fixed.store(true, SeqCst);
        assert_eq!(rounds.round(LIMITED, &["team/a"]), [Given]);
    }
}

#[test]
fn credentials_that_were_refused_in_an_outage_get_the_short_wait_again_in_the_next() {
    let is_down = Arc::new(AtomicBool::new(false));
    let is_down_now = Arc::clone(&is_down);
    let mut rounds = Rounds::basic(move |request: &Request| match is_down_now.load(SeqCst) {
        true => registry::basic_challenge(),
        false => registry::basic(request),
    });
    for _ in 0..3 {
        is_down.store(true, SeqCst);
        assert_eq!(rounds.round(PULLER, &["a"]), [CredentialsRefused]);
        is_down.store(false, SeqCst);
        assert_eq!([(); 2].map(|()| rounds.round(PULLER, &["a"])), [[CredentialsRefused], [Given]]);
    }
}
