//! What a run of a program has printed, and what tests ask of that.

use std::{
    io::{Seek, Write},
    process::Command,
};

use serde_json::Value;

pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

pub fn finish(command: &mut Command, input: impl AsRef<[u8]>) -> Run {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_ref()).unwrap();
    file.rewind().unwrap();
    let output = command.stdin(file).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { code: output.status.code().unwrap(), out, err }
}

impl Run {
    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, code, "\n{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        let all = format!("{}{}", self.out, self.err);
        assert!(all.contains(words), "{words:?} is not in:\n{all}");
        self
    }

    #[track_caller]
    pub fn lacks(&self, words: &str) -> &Self {
        let all = format!("{}{}", self.out, self.err);
        assert!(!all.contains(words), "{words:?} is in:\n{all}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).expect(&self.err)
    }

    /// The id of each finding.
    #[track_caller]
    pub fn checks(&self) -> Vec<String> {
        self.findings().iter().map(|finding| text(&finding["check"]).to_owned()).collect()
    }

    #[track_caller]
    pub fn findings(&self) -> Vec<Value> {
        items(&self.json()["objects"])
            .flat_map(|object| items(&object["findings"]))
            .cloned()
            .collect()
    }

    #[track_caller]
    pub fn notes(&self) -> Vec<String> {
        serde_json::from_value(self.json()["notes"].take()).unwrap()
    }

    /// Such as `Pod default/web: rejected pull-secret-missing`.
    #[track_caller]
    pub fn verdicts(&self) -> Vec<String> {
        let describe = |object: &Value| {
            let [kind, namespace, name] =
                ["kind", "namespace", "name"].map(|key| text(&object[key]));
            let checks = items(&object["findings"]).map(|finding| text(&finding["check"]));
            let words: Vec<&str> = [text(&object["verdict"])].into_iter().chain(checks).collect();
            format!("{kind} {namespace}/{name}: {}", words.join(" "))
        };
        items(&self.json()["objects"]).map(describe).collect()
    }

    /// Such as `web: rejected pull-denied`.
    #[track_caller]
    pub fn verdicts_by_name(&self) -> Vec<String> {
        self.verdicts().iter().map(|line| line.split_once('/').unwrap().1.to_owned()).collect()
    }
}

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
