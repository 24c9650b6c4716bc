//! What a file of Rust takes from the rest of its crate.

use std::collections::BTreeSet;

use syn::{
    LitStr, Token, UseTree, braced, bracketed, parenthesized,
    parse::ParseStream,
    token::{Brace, Bracket, Paren},
    visit::{self, Visit},
};

/// Every path in the code that starts with `crate`, `super` or `self`, written from the crate's
/// root. Inline test modules are left out, since a test may use the whole crate.
pub fn imports(module: Vec<String>, code: &str) -> BTreeSet<Vec<String>> {
    let mut imports = Imports { module, found: BTreeSet::new() };
    imports.visit_file(&syn::parse_file(code).unwrap());
    imports.found
}

struct Imports {
    /// The module that is being visited.
    module: Vec<String>,
    found: BTreeSet<Vec<String>>,
}

impl Imports {
    fn add(&mut self, steps: Vec<String>) {
        if !matches!(steps[0].as_str(), "crate" | "super" | "self") || steps == ["self"] {
            return;
        }
        let mut path = self.module.clone();
        for step in steps {
            match step.as_str() {
                "crate" => path.clear(),
                "super" => _ = path.pop(),
                "self" => {}
                _ => path.push(step),
            }
        }
        self.found.insert(path);
    }

    fn add_tree(&mut self, before: &[String], tree: &UseTree) {
        let with = |step: &dyn ToString| [before, &[step.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.add_tree(&with(&path.ident), &path.tree),
            UseTree::Name(name) => self.add(with(&name.ident)),
            UseTree::Rename(rename) => self.add(with(&rename.ident)),
            UseTree::Glob(_) => self.add(with(&"*")),
            UseTree::Group(group) => group.items.iter().for_each(|one| self.add_tree(before, one)),
        }
    }

    /// The arguments of a macro or an attribute have no grammar, so they are read token by token.
    fn add_tokens(&mut self, input: ParseStream) -> syn::Result<()> {
        while !input.is_empty() {
            let inside;
            let is_a_start = input.peek(Token![crate]) || input.peek(Token![super]);
            if is_a_start && input.peek2(Token![::]) {
                if input.fork().parse::<UseTree>().is_ok() {
                    self.add_tree(&[], &input.parse()?);
                } else {
                    self.visit_path(&input.parse()?);
                }
            } else if input.peek(LitStr) {
                // serde's attributes name functions in strings.
                if let Ok(path) = input.parse::<LitStr>()?.parse() {
                    self.visit_path(&path);
                }
            } else if input.peek(Paren) {
                parenthesized!(inside in input);
                self.add_tokens(&inside)?;
            } else if input.peek(Bracket) {
                bracketed!(inside in input);
                self.add_tokens(&inside)?;
            } else if input.peek(Brace) {
                braced!(inside in input);
                self.add_tokens(&inside)?;
            } else {
                input.step(|cursor| Ok(((), cursor.token_tree().unwrap().1)))?;
            }
        }
        Ok(())
    }
}

impl Visit<'_> for Imports {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        let is_for_tests = module.attrs.iter().any(|attribute| {
            attribute.path().is_ident("cfg")
                && attribute.parse_args::<syn::Ident>().is_ok_and(|word| word == "test")
        });
        if !is_for_tests {
            self.module.push(module.ident.to_string());
            visit::visit_item_mod(self, module);
            self.module.pop();
        }
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_tree(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.add(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        call.parse_body_with(|input: ParseStream| self.add_tokens(input)).unwrap();
    }

    fn visit_meta_list(&mut self, list: &syn::MetaList) {
        list.parse_args_with(|input: ParseStream| self.add_tokens(input)).unwrap();
    }

    /// `pub(crate)` and `pub(super)` hold a path, but use nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

#[test]
fn every_form_of_import_is_seen() {
    let code = r#"
        use crate::{a::One, b::{self, Two as Other}};
        use {std::fmt, super::super::c::*};
        #[serde(with = "crate::d")]
        pub(crate) struct Wrapper(Vec<crate::e::Three>);
        fn run(self) {
            use crate::f;
            super::sibling(self);
            crate::g::call!("{}", [crate::h::four::<u8>(), Five { six: super::super::i::SIX }]);
        }
        macro_rules! rule { () => { $crate::j::seven() } }
        mod inner { use super::super::super::k; }
        #[cfg(test)]
        mod tests { use crate::unseen; }
        use crate::l;
    "#;
    let found = imports(vec!["part".to_owned(), "file".to_owned()], code);
    assert_eq!(
        found.iter().map(|path| path.join("::")).collect::<Vec<_>>().join(" "),
        "a::One b b::Two c::* d e::Three f g::call h::four i::SIX j::seven k l part::sibling"
    );
}
