//! The report as the workflow commands of GitHub Actions, which become annotations of a pull request.

use std::io::{self, Write};

use pod_credentials_policy::Level;

use super::{Place, Report, chart_files::ChartFiles, printable, text};

pub fn write(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let charts = ChartFiles::default();
    let mut annotate = |kind: &str, title: &str, place: &Place, message: &str| {
        let location = charts
            .location_of(place)
            .map(|(file, line)| format!("file={},line={line},", in_a_property(&file)));
        writeln!(
            out,
            "::{kind} {}title={title}::{}",
            location.unwrap_or_default(),
            in_a_message(message)
        )
    };
    for object in &report.objects {
        for finding in object.findings.iter().filter(|finding| !finding.is_in_base) {
            let kind = if finding.level == Level::Reject { "error" } else { "warning" };
            annotate(
                kind,
                finding.check.name(),
                &object.place.of(finding),
                &object.in_one_line(finding),
            )?;
        }
    }
    report
        .new_errors()
        .try_for_each(|error| annotate("error", "podcreds", &error.place, &error.message))?;
    text::write_summary(out, report)
}

/// The escapes are those of actions/toolkit, `packages/core/src/command.ts`. `inert` leaves no line break.
fn in_a_message(text: &str) -> String {
    printable::inert(&text).replace('%', "%25")
}

fn in_a_property(text: &str) -> String {
    in_a_message(text).replace(':', "%3A").replace(',', "%2C")
}
