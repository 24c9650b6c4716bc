//! `podcreds explain`

use std::process::ExitCode;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use pod_credentials_policy::CheckId;

use crate::{
    evaluate::checks,
    report::{manual, output},
};

#[derive(clap::Args)]
pub struct Explain {
    /// The id of a check, such as secret-missing
    #[arg(value_parser = known_ids(), hide_possible_values = true)]
    check: Option<CheckId>,
}

impl Explain {
    pub fn run(self) -> Result<ExitCode> {
        output::print(|out| out.write_all(manual::explain(&checks::all(), self.check).as_bytes()))?;
        Ok(ExitCode::SUCCESS)
    }
}

fn known_ids() -> impl TypedValueParser<Value = CheckId> {
    PossibleValuesParser::new(CheckId::ALL.iter().map(|id| id.name()))
        .try_map(|name| name.parse::<CheckId>())
}
