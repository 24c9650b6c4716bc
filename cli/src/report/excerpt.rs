//! Showing the line of a finding, as rustc does.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Excerpt, printable::inert};

/// An excerpt shows only the key and its value, since the same line may hold a password.
pub fn render(Excerpt { file, line, column, key, value }: &Excerpt, is_an_error: bool) -> String {
    let start = format!("{:>column$}", format!("{}: ", inert(key)));
    let source = format!("{start}{}", inert(value));
    let snippet = Snippet::source(&source)
        .path(inert(file))
        .line_start(*line)
        .annotation(AnnotationKind::Primary.span(start.len()..source.len()));
    let level = if is_an_error { Level::ERROR } else { Level::WARNING };
    Renderer::styled().render(&[Group::with_level(level).element(snippet)])
}
