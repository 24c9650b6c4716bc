//! Text that another tool fills in before the manifest is applied.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Placeholder {
    /// `${VAR}`, as Flux substitutes it after the build.
    Variable,
    /// `{{ ... }}`
    Template,
}

impl Placeholder {
    pub fn in_text(text: &str) -> Option<Self> {
        if text.contains("{{") {
            Some(Placeholder::Template)
        } else if Placeholder::has_variable(text) {
            Some(Placeholder::Variable)
        } else {
            None
        }
    }

    pub fn has_variable(text: &str) -> bool {
        let starts_a_name = |rest: &str| rest.starts_with(|c: char| c.is_alphabetic() || c == '_');
        text.split("${").skip(1).any(starts_a_name)
    }

    pub fn fix(self) -> &'static str {
        match self {
            Placeholder::Variable => {
                "A ${VAR} is not filled in: pipe the manifests through `flux envsubst` first."
            }
            Placeholder::Template => {
                "A {{ }} is not filled in: check the output of `helm template`."
            }
        }
    }
}
