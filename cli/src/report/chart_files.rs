//! From Helm's `# Source:` comment, which starts with a chart's name, to the template's file.

use std::{cell::OnceCell, env, fs, path::PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::Place;

const DEEPEST_CHART: usize = 6;

/// The charts under the working folder, each with its name. They are searched on first use.
#[derive(Default)]
pub struct ChartFiles(OnceCell<Vec<(String, PathBuf)>>);

impl ChartFiles {
    /// A file's path from the working folder, and a line. What Helm piped in is in no file but its
    /// template, whose lines are not those of the output.
    pub fn location_of(&self, place: &Place) -> Option<(String, usize)> {
        let (path, line) = match &place.template {
            Some(template) if place.is_piped() => (self.path_of(template), 1),
            _ => (place.file.as_deref()?.to_owned(), place.line.unwrap_or(1)),
        };
        let here = format!("{}/", env::current_dir().unwrap_or_default().display());
        Some((path.strip_prefix(&here).unwrap_or(&path).trim_start_matches("./").to_owned(), line))
    }

    /// The source as it is, if no chart here has that file.
    fn path_of(&self, source: &str) -> String {
        let charts = self.0.get_or_init(find_charts);
        // A dependency, as in `shop/charts/db/templates/a.yaml`, may have a folder of its own.
        let inner = source.match_indices("/charts/").map(|(at, part)| &source[at + part.len()..]);
        let mut candidates = [source].into_iter().chain(inner).flat_map(|source| {
            let (name, file) = source.split_once('/').unwrap_or_default();
            charts.iter().filter(move |chart| chart.0 == name).map(move |chart| chart.1.join(file))
        });
        let found = candidates.find(|path| path.is_file());
        found.map_or(source.to_owned(), |path| path.to_string_lossy().into_owned())
    }
}

fn find_charts() -> Vec<(String, PathBuf)> {
    let is_visible = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let walk = WalkDir::new(".").max_depth(DEEPEST_CHART).sort_by_file_name().into_iter();
    let files = walk.filter_entry(is_visible).flatten().filter(|entry| entry.file_type().is_file());
    let chart = |file: DirEntry| {
        let text = fs::read_to_string(file.path()).ok()?;
        let name = text.lines().find_map(|line| line.strip_prefix("name:"))?;
        let name = name.split_whitespace().next()?.trim_matches(['"', '\'']);
        Some((name.to_owned(), file.path().parent()?.to_owned()))
    };
    files.filter(|file| file.file_name() == "Chart.yaml").filter_map(chart).collect()
}
