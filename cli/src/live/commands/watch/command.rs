//! `podcreds watch`

use std::{
    collections::BTreeSet,
    net::{SocketAddr, TcpListener},
    path::PathBuf,
    process::ExitCode,
    sync::Arc,
    thread,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use tokio::sync::watch::{self, Sender};

use super::{metrics, pulls::NamedRegistries, results::Results, server};
use crate::{
    live::{
        commands::scan::{Scanned, Scope, scan},
        session,
        session::{GivenSettings, Session},
    },
    options::{Connection, Pulling, namespace},
    report::text::{complain, remark},
};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  podcreds watch -A --listen 0.0.0.0:9464")]
#[command(mut_arg("pull", |arg| arg.requires("registry")))]
pub struct Watch {
    /// Watch every namespace
    #[arg(short = 'A', long)]
    all_namespaces: bool,
    /// Watch these namespaces
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = namespace)]
    #[arg(conflicts_with_all = ["all_namespaces", "namespace"])]
    namespaces: Vec<String>,
    /// Where to serve /metrics and /healthz
    #[arg(long, value_name = "IP:PORT", default_value = "127.0.0.1:9464")]
    listen: SocketAddr,
    /// The pause between two rounds
    #[arg(long, value_name = "TIME", default_value = "5m", value_parser = interval)]
    interval: Duration,
    /// The policy's settings, or a ClusterAdmissionPolicy that holds them [default: the installed policy's]
    #[arg(short, long, value_name = "FILE")]
    settings: Option<PathBuf>,
    #[command(flatten)]
    pulling: Pulling,
    /// A host that --pull may ask, with its port if it has one, and with * and ?
    #[arg(long, value_name = "GLOB", value_delimiter = ',', requires = "pull", value_parser = host)]
    registry: Vec<String>,
    /// How long a registry's answer is kept
    #[arg(long, value_name = "TIME", default_value = "1h", value_parser = interval)]
    pull_interval: Duration,
    #[command(flatten)]
    connection: Connection,
}

fn interval(text: &str) -> Result<Duration> {
    let interval = humantime::parse_duration(text)?;
    ensure!(!interval.is_zero(), "it must be more than 0");
    Ok(interval)
}

fn host(glob: &str) -> Result<String> {
    ensure!(!glob.is_empty() && !glob.contains('/'), "give only a host, such as *.example.com");
    Ok(glob.to_owned())
}

struct Watcher {
    options: Watch,
    given: GivenSettings,
    registries: Option<Arc<NamedRegistries>>,
    /// A note is logged only when it is new.
    notes: BTreeSet<String>,
}

impl Watch {
    pub fn run(self) -> Result<ExitCode> {
        // The allocator would hold on to one round's memory while the next takes more.
        mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
        let given = GivenSettings::read(self.settings.as_deref(), None)?;
        let Pulling { pull, node_credentials } = &self.pulling;
        let registries =
            pull.then(|| NamedRegistries::new(&self.registry, node_credentials.clone()));
        let registries = registries.transpose()?.map(Arc::new);
        // No later round would fix a bad kubeconfig.
        session::connect(&self.connection)?;
        let listener = TcpListener::bind(self.listen)
            .with_context(|| format!("cannot listen on {}", self.listen))?;
        remark(&format!("Serving http://{}/metrics", listener.local_addr()?));

        let (sender, pages) = watch::channel(metrics::page(&Results::default())?);
        let watcher = Watcher { options: self, given, registries, notes: BTreeSet::new() };
        thread::spawn(move || watcher.repeat(&sender));
        server::serve(listener, pages).map(|()| ExitCode::SUCCESS)
    }
}

impl Watcher {
    fn repeat(mut self, pages: &Sender<String>) -> Result<()> {
        let mut results = Results::default();
        loop {
            match self.round() {
                Ok(scanned) => {
                    self.log(&scanned);
                    results.add(scanned);
                }
                Err(error) => {
                    complain(&format!("{error:#}"));
                    results.add_failure(1);
                }
            }
            pages.send(metrics::page(&results)?)?;
            thread::sleep(self.options.interval);
        }
    }

    /// Each round connects anew, and so reads a rotated token or runs the exec plugin again.
    fn round(&mut self) -> Result<Scanned> {
        let Watch { connection, all_namespaces, namespaces, pull_interval, .. } = &self.options;
        let mut session = Session::open(connection, self.given.clone())?;
        if let Some(registries) = &mut self.registries {
            *registries = Arc::new(registries.for_the_next_round(*pull_interval)?);
            session.registries = Some(registries.clone());
        }
        let mut namespaces = BTreeSet::from_iter(namespaces.iter().cloned());
        if namespaces.is_empty() && !all_namespaces {
            namespaces.insert(session.namespace.clone());
        }
        let scope = Scope {
            namespaces: namespaces.into_iter().collect(),
            labels: None,
            node: None,
            is_a_watchers: true,
        };
        let mut scanned = scan(&session, &scope)?;
        scanned.is_complete &= session.api.final_error().is_none();
        session.sum_up(&mut scanned.report.errors);
        Ok(scanned)
    }

    fn log(&mut self, Scanned { report, .. }: &Scanned) {
        report.errors.iter().for_each(|error| complain(&error.to_string()));
        let notes: BTreeSet<String> = report.notes.iter().map(|note| note.text.clone()).collect();
        notes.difference(&self.notes).for_each(|note| remark(note));
        self.notes = notes;
    }
}
