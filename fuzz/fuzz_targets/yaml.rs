//! The input is a file of manifests, as `podcreds check` reads it.

#![no_main]

use libfuzzer_sys::fuzz_target;
use podcreds::read_documents;

fuzz_target!(|text: &str| {
    let count = read_documents(text);
    // kubectl ends the last line itself, so it makes no difference whether the file does.
    if !text.ends_with('\n') {
        assert_eq!(read_documents(&format!("{text}\n")), count);
    }
});
