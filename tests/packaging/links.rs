//! Every link leads to a file and a heading: those in pages, and those in messages, alerts and comments.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::in_project;

/// What is built, installed or downloaded into a checkout.
const NOT_SOURCES: [&str; 6] = [".git", ".tools", "target", "dist", "corpus", "artifacts"];
/// The template of the page of checks, whose links are checked in that page.
const TEMPLATE: &str = "generated/checks.md";

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let sources = entries.filter(|entry| NOT_SOURCES.iter().all(|name| entry.file_name() != *name));
    sources
        .flat_map(|entry| match entry.file_type().unwrap().is_dir() {
            true => files_under(&entry.path()),
            false => vec![entry.path()],
        })
        .collect()
}

/// Each file that is text, with that text.
fn texts() -> impl Iterator<Item = (PathBuf, String)> {
    let files = files_under(Path::new(&in_project("")));
    files.into_iter().filter_map(|file| Some((file.clone(), fs::read_to_string(file).ok()?)))
}

fn is_a_page(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "md") && !file.ends_with(TEMPLATE)
}

fn without_code(page: &str) -> String {
    page.split("```").step_by(2).collect()
}

/// As GitHub derives it from a heading.
fn anchor_of(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect()
}

fn links_in(page: &str) -> Vec<String> {
    let prose = without_code(page);
    let links = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
    links.filter(|link| !link.contains("://")).map(str::to_owned).collect()
}

/// `link` is relative to the folder of `from`.
fn leads_somewhere(from: &Path, link: &str) -> bool {
    let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if path.is_empty() { from.to_owned() } else { from.with_file_name(path) };
    let is_the_heading = |line: &str| line.starts_with('#') && anchor_of(line) == anchor;
    let has_the_heading = |page: String| without_code(&page).lines().any(is_the_heading);
    target.exists() && (anchor.is_empty() || fs::read_to_string(target).is_ok_and(has_the_heading))
}

#[test]
fn every_link_of_a_page_leads_somewhere() {
    let links: Vec<(PathBuf, String)> = texts()
        .filter(|(file, _)| is_a_page(file))
        .flat_map(|(file, page)| links_in(&page).into_iter().map(move |link| (file.clone(), link)))
        .collect();
    let dead: Vec<_> = links.iter().filter(|(file, link)| !leads_somewhere(file, link)).collect();
    assert!(links.len() > 100 && dead.is_empty(), "{dead:#?}");
}

#[test]
fn every_page_that_another_file_names_exists() {
    let readme = PathBuf::from(in_project("README.md"));
    let (mut links, mut dead) = (0, Vec::new());
    for (file, text) in texts().filter(|(file, _)| !is_a_page(file)) {
        let words = text.split(|letter: char| letter.is_whitespace() || "\"`(),:".contains(letter));
        for word in words.filter(|word| word.contains(".md") && !word.contains('{')) {
            let link = word.rsplit("/blob/main/").next().unwrap().trim_end_matches('.');
            if link.starts_with("docs/") {
                links += 1;
                dead.extend(
                    (!leads_somewhere(&readme, link)).then(|| (file.clone(), link.to_owned())),
                );
            }
        }
    }
    assert!(links > 10 && dead.is_empty(), "{dead:#?}");
}

#[test]
fn the_index_leads_to_every_page() {
    let docs = PathBuf::from(in_project("docs"));
    let linked: Vec<PathBuf> =
        links_in(&crate::read("docs/README.md")).iter().map(|link| docs.join(link)).collect();
    for page in files_under(&docs) {
        assert!(linked.contains(&page) || page.ends_with("README.md"), "{}", page.display());
    }
}

#[test]
fn every_alert_links_to_its_own_runbook() {
    for chart in crate::CHARTS {
        let file = crate::yaml(&crate::read(&format!("{chart}/alerts.yaml")));
        for rule in file["groups"][0]["rules"].as_array().unwrap() {
            let Some(alert) = rule["alert"].as_str() else { continue };
            let runbook = rule["annotations"]["runbook_url"].as_str().expect(alert);
            assert!(runbook.ends_with(&format!("alerts.md#{}", anchor_of(alert))), "{runbook}");
        }
    }
}
