//! A client that is logged in, and is renewed once for all threads.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use anyhow::{Result, anyhow};
use k8s_openapi::jiff::Timestamp;
use kube::{Client, Config};
use tokio::sync::Mutex;

use super::{
    Error, client,
    credential::{Credential, Source},
    error::describe,
};

pub struct Authenticator {
    config: Config,
    state: Mutex<State>,
}

struct State {
    source: Source,
    /// A failure is kept, so that each waiting thread does not run the plugin again.
    current: Result<Arc<LoggedIn>, Error>,
    renew_at: Option<Timestamp>,
}

/// Each credential has a client of its own, since a connection keeps its certificate.
pub struct LoggedIn {
    pub client: Client,
    credential: Credential,
    /// The current credential replaces one that was refused, and has not been accepted yet.
    is_on_trial: AtomicBool,
}

impl Authenticator {
    pub async fn new(mut config: Config, now: Timestamp) -> Result<Self> {
        let mut source = Source::take_from(&mut config.auth_info);
        let (credential, renew_at) = source.fetch(now).await?;
        let current = Ok(LoggedIn::new(&config, credential, false)?);
        Ok(Authenticator { config, state: Mutex::new(State { source, current, renew_at }) })
    }

    pub async fn current(&self, now: Timestamp) -> Result<Arc<LoggedIn>, Error> {
        let mut state = self.state.lock().await;
        if state.renew_at.is_some_and(|at| at <= now) {
            self.renew(&mut state, now, false).await;
        }
        state.current.clone()
    }

    /// After a 401. Tells whether there is another credential to try.
    pub async fn replace(&self, refused: &Arc<LoggedIn>, now: Timestamp) -> Result<bool, Error> {
        let mut state = self.state.lock().await;
        if Arc::ptr_eq(&state.current.clone()?, refused) && !refused.is_on_trial.load(Relaxed) {
            self.renew(&mut state, now, true).await;
            // If the source had nothing new, no other thread need ask it.
            refused.is_on_trial.store(true, Relaxed);
        }
        Ok(!Arc::ptr_eq(&state.current.clone()?, refused))
    }

    async fn renew(&self, state: &mut State, now: Timestamp, is_on_trial: bool) {
        state.renew_at = None;
        let renewed = state.source.fetch(now).await.and_then(|(credential, renew_at)| {
            state.renew_at = renew_at;
            match &state.current {
                Ok(old) if old.credential == credential => Ok(old.clone()),
                _ => LoggedIn::new(&self.config, credential, is_on_trial),
            }
        });
        state.current = renewed.map_err(|error| Error::Renewal(format!("{error:#}")));
    }
}

impl LoggedIn {
    fn new(config: &Config, credential: Credential, is_on_trial: bool) -> Result<Arc<Self>> {
        let mut config = config.clone();
        credential.put_into(&mut config.auth_info)?;
        let client = client::new(config).map_err(|error| anyhow!(describe(error)))?;
        Ok(Arc::new(LoggedIn { client, credential, is_on_trial: is_on_trial.into() }))
    }

    pub fn was_accepted(&self) {
        self.is_on_trial.store(false, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use serde_json::{Value, json};

    use super::*;

    fn at(time: &str) -> Timestamp {
        format!("2030-01-01T{time}:00Z").parse().unwrap()
    }

    async fn authenticator_at_noon(user: Value) -> Authenticator {
        let mut config = Config::new("http://127.0.0.1:1".parse().unwrap());
        config.root_cert = Some(Vec::new());
        config.auth_info = serde_json::from_value(user).unwrap();
        Authenticator::new(config, at("12:00")).await.unwrap()
    }

    async fn token(authenticator: &Authenticator, time: &str) -> String {
        authenticator.current(at(time)).await.unwrap().credential.token.clone().unwrap()
    }

    #[tokio::test]
    async fn a_plugin_runs_again_at_its_expiry_and_once_for_all() {
        let runs = tempfile::NamedTempFile::new().unwrap();
        let script = r#"echo >>$0; n=$(($(wc -l <$0)))
            echo "status: {token: t$n, expirationTimestamp: '2030-01-01T12:${n}0:00Z'}""#;
        let exec = json!({"command": "/bin/sh", "args": ["-c", script, runs.path()]});
        let authenticator = authenticator_at_noon(json!({"exec": exec})).await;
        assert_eq!(token(&authenticator, "12:09").await, "t1");
        let (one, other) =
            tokio::join!(token(&authenticator, "12:11"), token(&authenticator, "12:11"));
        assert_eq!([one, other], ["t2", "t2"]);
        // The third has expired when it arrives.
        assert_eq!(
            [token(&authenticator, "13:00").await, token(&authenticator, "13:01").await],
            ["t3", "t3"]
        );
    }

    #[tokio::test]
    async fn a_token_file_is_read_each_minute_and_may_vanish() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, "old").unwrap();
        let authenticator = authenticator_at_noon(json!({"tokenFile": file.path()})).await;
        fs::write(&file, "new").unwrap();
        assert_eq!(
            [token(&authenticator, "12:00").await, token(&authenticator, "12:01").await],
            ["old", "new"]
        );
        drop(file);
        assert_eq!(token(&authenticator, "12:02").await, "new");
    }
}
