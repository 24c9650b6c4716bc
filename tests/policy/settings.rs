//! What `validate_settings` says.

use serde_json::Value;

use crate::{engine::Engine, read};

fn validate(engine: Engine, yaml: &str) -> Result<(), String> {
    let settings: Value = serde_saphyr::from_str(yaml).unwrap();
    engine.validate_settings(&settings.to_string())
}

#[test]
fn bad_settings_get_their_path_and_the_nearest_word() {
    for (yaml, words) in [
        ("warnonly: true", &["warnonly", r#"Did you mean "warnOnly"?"#][..]),
        ("checks: {secret-mising: warn}", &["checks", r#"Did you mean "secret-missing"?"#]),
        (
            "checks: {secret-missing: rejct}",
            &["checks.secret-missing", r#"Did you mean "reject"?"#],
        ),
        ("checks: {secret-missing: fix}", &["checks.secret-missing", "no repair"]),
        ("phase: 1", &["phase"]),
        ("warnOnly: 'yes'", &["warnOnly", "boolean"]),
        ("images: {public: quay.io/*}", &["images.public", "sequence"]),
        ("images: {public: [nginx]}", &["images.public[0]", "HOST/PATH"]),
        ("images: {public: [acme/*]}", &["images.public[0]", "docker.io"]),
        ("images: {public: ['https://quay.io/*']}", &["scheme"]),
        ("images: {public: ['quay.io/app:1']}", &["tag"]),
        ("images: {private: [quay.io/*]}", &["images.private[0]", "{match: HOST/PATH}"]),
        ("images: {private: [{match: '*', pullSecret: a/b}]}", &["images.private[0].pullSecret"]),
        ("images: {verify: ['*']}", &["images.verify[0]", "name the registry"]),
        ("images: {verify: ['*.*/app']}", &["images.verify[0]"]),
        ("tokens: {required: [{}]}", &["tokens.required[0]", "empty"]),
        ("tokens: {forbidden: [{namespaces: []}]}", &["tokens.forbidden[0]", "matches no pod"]),
        ("tokens: {maxExpirationSeconds: 0}", &["tokens.maxExpirationSeconds"]),
        ("lateSecrets: ['^tls$']", &["lateSecrets[0]"]),
        ("overrides: [{warnOnly: true}]", &["overrides[0]", "match"]),
        ("overrides: [{match: {namespace: [a]}}]", &[r#"Did you mean "namespaces"?"#]),
        ("overrides: [{match: {namespaces: [a]}, phase: both}]", &["overrides[0].phase"]),
        (
            "overrides: [{match: {namespaces: [a]}, images: {verify: ['*']}}]",
            &["overrides[0].images"],
        ),
        ("[]", &["must be a map"]),
    ] {
        let message = validate(Engine::Native, yaml).expect_err(yaml);
        assert!(words.iter().all(|word| message.contains(word)), "{yaml}: {message}");
        assert_eq!(validate(Engine::Module, yaml), Err(message));
    }
}

#[test]
fn empty_settings_and_sections_mean_the_defaults() {
    for yaml in ["null", "{}", "checks:\nimages:\ntokens:\nlateSecrets:\noverrides:"] {
        assert_eq!(validate(Engine::Module, yaml), Ok(()), "{yaml}");
    }
}

#[test]
fn the_examples_of_the_docs_are_valid() {
    let tasks =
        ["pull-secrets", "tokens", "ignore", "deploy-tools"].map(|name| format!("tasks/{name}"));
    for name in tasks.iter().map(String::as_str).chain(["reference/settings"]) {
        let page = read(&format!("docs/{name}.md"));
        let examples: Vec<&str> =
            page.split("```").filter_map(|part| part.strip_prefix("yaml")).collect();
        assert!(!examples.is_empty());
        for example in examples {
            let whole: Value = serde_saphyr::from_str(example).unwrap();
            let settings = whole.get("settings").unwrap_or(&whole).to_string();
            assert_eq!(validate(Engine::Native, &settings), Ok(()), "{example}");
        }
    }
}

/// Users have stored these. Add files; never change one.
#[test]
fn settings_of_every_release_still_open() {
    let files = std::fs::read_dir(crate::in_project("tests/released-settings")).unwrap();
    let texts: Vec<String> =
        files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    assert!(!texts.is_empty());
    texts.iter().for_each(|text| assert_eq!(validate(Engine::Module, text), Ok(())));
}
