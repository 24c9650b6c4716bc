//! One YAML document as the JSON that kubectl makes of it.
//!
//! kubectl's parser descends from libyaml, as this one does. What it does after parsing is in
//! [`convert`] and [`scalar`].

mod convert;
mod fault;
#[cfg(test)]
mod kubectl_tests;
mod places;
mod scalar;

use std::{
    any::Any,
    io::{BufRead, BufReader, Read},
    panic::{self, AssertUnwindSafe},
    sync::Once,
};

use convert::Converter;
pub use convert::Json;
pub use fault::Fault;
use fault::YamlError;
use libyaml_safer::Parser;
pub use places::{PlacedValue, scalars_in};

use super::limits::Budget;

/// `None` for an empty document.
pub fn to_json(text: &str, budget: &mut Budget) -> Result<Option<Json>, Fault> {
    let mut converter = Converter::new(parser_of(text), budget.for_aliases_in(text));
    catch_tag_before_comma(|| converter.document())
        .map_err(|error| fault::explain(error, text, converter.position()))
}

fn parser_of(text: &str) -> Parser<impl BufRead> {
    // kubectl ends the last line too, which a block scalar there keeps. The parser panics without it.
    let line_end = if text.ends_with('\n') { "" } else { "\n" };
    let mut parser = Parser::new();
    // The parser decodes all that it is offered at once, into four bytes a character.
    parser.set_input(BufReader::new(text.as_bytes().chain(line_end.as_bytes())));
    parser
}

/// libyaml-safer 0.3 panics at a tag that a comma follows, as in `[!a, b]`. Only its scanner can
/// tell such a tag from text, and the port that it is made from takes unsafe code to call. So this
/// one panic is caught, and kept off standard error. Any other is a bug, and is left alone.
fn catch_tag_before_comma<T>(parse: impl FnOnce() -> Result<T, YamlError>) -> Result<T, YamlError> {
    fn is_that_panic(payload: &(dyn Any + Send)) -> bool {
        payload.downcast_ref() == Some(&"TODO: What is expected here?")
    }

    static QUIET: Once = Once::new();
    QUIET.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !is_that_panic(panic.payload()) {
                report(panic);
            }
        }));
    });
    match panic::catch_unwind(AssertUnwindSafe(parse)) {
        Ok(outcome) => outcome,
        Err(payload) if is_that_panic(&*payload) => Err(YamlError::TAG_BEFORE_COMMA),
        Err(payload) => panic::resume_unwind(payload),
    }
}
