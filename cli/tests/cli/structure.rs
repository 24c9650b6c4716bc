//! The layers of `cli/src`, and the one place that knows of the feature `cluster`.

use std::{fs, path::Path};

use proc_macro2::{TokenStream, TokenTree};
use syn::{
    UseTree,
    visit::{self, Visit},
};
use walkdir::WalkDir;

/// A module, and its parts. Each part may use only those before it.
const LAYERS: [(&str, &str); 4] = [
    (
        "crate",
        "json words placeholder progress selector threads report output manifests workloads options live commands",
    ),
    (
        "crate::manifests",
        "limits text paths yaml documents defaults settings kustomize files repository makers references",
    ),
    ("crate::workloads", "inventory input cluster registries judge whole checks refine review"),
    (
        "crate::live",
        "offline api registry wordings health snapshot bindings target installed session times causes outlook scan watch why uses init status changed_secrets command",
    ),
];

type Segments = Vec<String>;

#[derive(Default)]
struct Outline {
    module: Segments,
    /// The paths that start with `crate` or `super`, made absolute.
    paths: Vec<Segments>,
    asks_for_a_feature: bool,
}

impl Outline {
    fn of(module: Segments, source: &str) -> Self {
        let mut outline = Outline { module, ..Outline::default() };
        outline.visit_file(&syn::parse_file(source).unwrap());
        outline
    }

    fn add(&mut self, path: Segments) {
        let ups = path.iter().take_while(|segment| *segment == "super").count();
        if ups > 0 {
            self.paths.push([&self.module[..self.module.len() - ups], &path[ups..]].concat());
        } else if path.first().is_some_and(|first| first == "crate") {
            self.paths.push(path);
        }
    }

    fn add_use(&mut self, mut path: Segments, tree: &UseTree) {
        match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_use(path, &step.tree);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|item| self.add_use(path.clone(), item));
            }
            UseTree::Name(name) => path.push(name.ident.to_string()),
            UseTree::Rename(rename) => path.push(rename.ident.to_string()),
            UseTree::Glob(_) => path.push("*".to_owned()),
        }
        self.add(path);
    }

    /// syn does not parse the arguments of macros and attributes.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let (mut path, mut colons) = (Segments::new(), 0);
        for token in tokens {
            match token {
                TokenTree::Punct(mark) if mark.as_char() == ':' => {
                    colons += 1;
                    continue;
                }
                TokenTree::Ident(name) if colons == 2 => path.push(name.to_string()),
                TokenTree::Ident(name) => {
                    self.asks_for_a_feature |= name == "feature";
                    self.add(std::mem::replace(&mut path, vec![name.to_string()]));
                }
                TokenTree::Group(group) => self.add_tokens(group.stream()),
                _ => {}
            }
            colons = 0;
        }
        self.add(path);
    }

    /// A part may not use its parent's own items either: those may come from any layer.
    fn breaches(&self) -> Vec<String> {
        let mut breaches = Vec::new();
        for (parent, parts) in LAYERS {
            let parent: Segments = parent.split("::").map(str::to_owned).collect();
            let rank = |path: &[String]| {
                parts.split(' ').position(|part| path.first().is_some_and(|first| first == part))
            };
            let Some(own @ [_, ..]) = self.module.strip_prefix(parent.as_slice()) else { continue };
            let own = rank(own).unwrap_or_else(|| panic!("{:?} is in no layer", self.module));
            for path in &self.paths {
                if let Some(used) = path.strip_prefix(parent.as_slice())
                    && rank(used).is_none_or(|used| used > own)
                {
                    breaches.push(format!("{} uses {}", self.module.join("::"), path.join("::")));
                }
            }
        }
        breaches
    }
}

impl Visit<'_> for Outline {
    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        self.module.push(item.ident.to_string());
        visit::visit_item_mod(self, item);
        self.module.pop();
    }

    fn visit_use_tree(&mut self, tree: &UseTree) {
        self.add_use(Segments::new(), tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.add(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    /// `pub(super)` uses nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.add_tokens(call.tokens.clone());
        visit::visit_macro(self, call);
    }

    fn visit_meta_list(&mut self, list: &syn::MetaList) {
        self.add_tokens(list.tokens.clone());
    }
}

fn outlines() -> impl Iterator<Item = Outline> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let paths = WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|ending| ending == "rs")).map(move |path| {
        let inner = Path::new("crate").join(path.strip_prefix(&root).unwrap()).with_extension("");
        let module = inner.iter().map(|part| part.to_str().unwrap().to_owned());
        let module = module.filter(|part| !["lib", "main", "mod"].contains(&part.as_str()));
        Outline::of(module.collect(), &fs::read_to_string(&path).unwrap())
    })
}

#[test]
fn each_part_uses_only_the_layers_before_it() {
    let breaches: Vec<String> = outlines().flat_map(|outline| outline.breaches()).collect();
    assert!(breaches.is_empty(), "{breaches:#?}");
}

#[test]
fn only_the_head_of_live_asks_for_a_feature() {
    let askers = outlines().filter(|outline| outline.asks_for_a_feature);
    let askers: Vec<String> = askers.map(|outline| outline.module.join("::")).collect();
    assert_eq!(askers, ["crate::live"]);
}

#[test]
fn a_breach_is_seen_however_it_is_written() {
    for source in [
        "use crate::{json, live::{why as other}};",
        "use super::*;",
        "fn f() { super::super::commands::run(); }",
        "fn f(_: Vec<crate::live::Command>) {}",
        "fn f() { vec![S { field: crate::commands::run() }]; }",
        "mod inner { use super::super::why; }",
    ] {
        let module = ["crate", "live", "api"].map(str::to_owned).to_vec();
        assert_eq!(Outline::of(module, source).breaches().len(), 1, "{source}");
    }
}
