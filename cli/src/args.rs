//! The command line.

use std::path::PathBuf;

use clap::{Parser, Subcommand, ValueEnum, ValueHint, builder::PossibleValuesParser};
use pod_credentials_policy::{CHECK_IDS, is_object_name};
use podcreds::live::Kubeconfig;

const EXAMPLES: &str = "\
Examples:
  helm template my-release ./chart | podcreds check -n shop -
  podcreds check --live -s settings.yaml k8s/
  podcreds scan -A -s settings.yaml
  podcreds explain pull-secret-unmatched

Exit codes:
  0  nothing would be rejected
  1  something would be (--fail-on warn widens that)
  2  the input or the call is wrong";

/// Finds pods whose pull Secrets or service account token settings will not work.
#[derive(Parser)]
#[command(name = "podcreds", version, after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Judge manifests before they are applied
    #[command(after_help = EXAMPLES)]
    #[command(mut_arg("context", |arg| arg.requires("live")))]
    #[command(mut_arg("kubeconfig", |arg| arg.requires("live")))]
    Check {
        /// YAML or JSON files, folders of them, or - for standard input
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// Look up in the cluster what the input lacks
        #[arg(long)]
        live: bool,
        #[command(flatten)]
        judging: Judging,
    },
    /// Judge what is in a cluster now
    #[command(after_help = EXAMPLES)]
    Scan {
        /// Scan every namespace
        #[arg(short = 'A', long)]
        all_namespaces: bool,
        #[command(flatten)]
        judging: Judging,
    },
    /// Show a check's symptom, cause and cure, or list all checks
    Explain {
        #[arg(value_parser = PossibleValuesParser::new(CHECK_IDS), hide_possible_values = true)]
        check: Option<String>,
    },
    /// Print a completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(clap::Args)]
pub struct Judging {
    /// The policy's settings, or a ClusterAdmissionPolicy that holds them
    #[arg(short, long, value_name = "FILE")]
    pub settings: Option<PathBuf>,
    /// The namespace to scan, or of objects that name none [default: the context's, or "default"]
    #[arg(short, long, value_parser = namespace)]
    pub namespace: Option<String>,
    /// The kubeconfig context to use
    #[arg(long)]
    context: Option<String>,
    /// The kubeconfig to use, in place of $KUBECONFIG or ~/.kube/config
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// The form of the report
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    pub output: Format,
    /// The least finding that makes the exit code 1. A repair counts as a warning
    #[arg(long, value_name = "LEVEL", default_value = "reject")]
    pub fail_on: FailOn,
    /// Also list the objects that have no finding
    #[arg(short, long)]
    pub verbose: bool,
    /// Run this build of the policy in place of the built-in code
    #[arg(long, value_name = "WASM", value_hint = ValueHint::FilePath)]
    pub module: Option<PathBuf>,
}

impl Judging {
    pub fn kubeconfig(&self) -> Kubeconfig<'_> {
        Kubeconfig { path: self.kubeconfig.as_deref(), context: self.context.as_deref() }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Sarif,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum FailOn {
    Reject,
    Warn,
}

fn namespace(name: &str) -> Result<String, &'static str> {
    if is_object_name(name) && !name.contains('.') {
        Ok(name.to_owned())
    } else {
        Err("a namespace is named with lower-case letters, digits and \"-\"")
    }
}
