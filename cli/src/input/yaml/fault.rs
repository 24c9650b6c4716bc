//! Why a document cannot be read, in words that quote none of it: it may be a Secret.

use libyaml_safer::{Error, ErrorKind, Event, EventData, Mark};

use crate::{input::limits::Limit, placeholder::Placeholder};

/// The line counts from 1, within the text that was parsed.
pub struct Fault {
    pub line: usize,
    pub reason: String,
}

pub enum YamlError {
    Syntax(Error),
    Invalid(&'static str),
    Limit(Limit),
}

/// Where the last event was.
#[derive(Clone, Copy, Default)]
pub struct Position {
    pub line: usize,
    /// The lines before this one are read, or are the inside of a scalar.
    unread_from: usize,
}

impl YamlError {
    pub const COMPLEX_KEY: YamlError =
        YamlError::Invalid("a list or a map stands in the place of a key");
    pub const TAG_BEFORE_COMMA: YamlError = YamlError::Invalid("a value with ! first needs quotes");
    pub const UNKNOWN_ANCHOR: YamlError =
        YamlError::Invalid("an alias has no anchor; a value with * first needs quotes");
}

impl From<Limit> for YamlError {
    fn from(limit: Limit) -> Self {
        YamlError::Limit(limit)
    }
}

impl Position {
    pub fn of(event: &Event) -> Self {
        let is_scalar = matches!(event.data, EventData::Scalar { .. });
        let unread_from = line_of(if is_scalar { event.end_mark } else { event.start_mark });
        Position { line: line_of(event.start_mark), unread_from }
    }
}

pub fn explain(cause: YamlError, text: &str, last: Position) -> Fault {
    let (line, words) = match cause {
        YamlError::Limit(limit) => return Fault { line: last.line, reason: limit.to_string() },
        YamlError::Invalid(words) => (last.line.max(1), words.to_owned()),
        YamlError::Syntax(error) => syntax(&error, text),
    };
    let line = line.min(text.lines().count());
    let lines = || (1..=line).zip(text.lines());
    let action = lines()
        .find(|(number, text)| *number >= last.unread_from && text.trim_start().starts_with("{{"));
    let faulty = lines().last().map_or("", |(_, text)| text);
    if action.is_some() || Placeholder::in_text(faulty) == Some(Placeholder::Template) {
        let reason = "this is an unrendered template: check the output of `helm template`";
        return Fault { line: action.map_or(line, |(line, _)| line), reason: reason.to_owned() };
    }
    // A key that a no-break space follows runs on into the next line.
    if let Some((line, _)) = lines()
        .skip(last.line.min(line).saturating_sub(1))
        .find(|(_, text)| text.contains('\u{a0}'))
    {
        let reason = "not valid YAML: the line has a no-break space, as pasted text often does";
        return Fault { line, reason: reason.to_owned() };
    }
    let reason = if faulty.starts_with("```") {
        "not valid YAML: remove the Markdown fence around it".to_owned()
    } else if faulty.contains("\r---") {
        "its lines end in a bare CR, after which kubectl sees no ---: save it with LF".to_owned()
    } else if let Some(placeholder) = Placeholder::in_text(faulty) {
        format!("not valid YAML: {words}. {}", placeholder.fix())
    } else {
        format!("not valid YAML: {words}")
    };
    Fault { line, reason }
}

/// The line to look at, and the words for it.
fn syntax(error: &Error, text: &str) -> (usize, String) {
    let Some(found_at) = error.problem_mark().map(line_of) else {
        let is_refused =
            |character: char| character.is_control() && !"\t\r\u{85}".contains(character);
        let index = text.lines().position(|line| line.contains(is_refused));
        return (index.unwrap_or(0) + 1, error.problem().to_owned());
    };
    let begun_at = error.context_mark().map_or(found_at, line_of);
    let is_indented_by_tab = |line: &str| line.trim_start_matches(' ').starts_with('\t');
    match error.context() {
        _ if error.kind() == ErrorKind::Scanner
            && error.context() != Some("while scanning a quoted scalar")
            && text.lines().nth(found_at - 1).is_some_and(is_indented_by_tab) =>
        {
            (found_at, "the line is indented with a tab: use spaces".to_owned())
        }
        Some("while scanning for the next token") => {
            (found_at, "a value with an unexpected character first needs quotes".to_owned())
        }
        // The scanner notices an open quote, or a key without its colon, only further down.
        Some(context) if error.kind() == ErrorKind::Scanner => {
            (begun_at, format!("{} {context}", error.problem()))
        }
        _ => (found_at, error.problem().to_owned()),
    }
}

fn line_of(mark: Mark) -> usize {
    mark.line as usize + 1
}
