//! Which containers need a token, and whether they will find one.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Facts, pod::Stage, secrets::absent_secret};
use crate::{
    basis::Basis,
    defect::Standing,
    ecosystem::argo,
    kubernetes::{
        image::ImageName,
        pod::Container,
        token::{TokenFile, TokenView, reused_by_automount},
    },
    lookup::Lookup,
    settings::pattern::any_image_matches,
    subject::Subject,
};

/// Whether a token is yet to be mounted into the containers that lack one.
#[derive(Clone, Copy, PartialEq)]
pub enum Automount {
    On,
    OffByThePod,
    OffByTheAccount,
    /// The pod is stored, and gets no more.
    Past,
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Who {
    /// By its position among the pod's own containers.
    Container(usize),
    AnyContainer,
}

pub struct Need {
    pub who: Who,
    pub reason: &'static str,
    /// Only the settings state it, and nothing in the pod shows it.
    pub rests_on_a_selector: bool,
}

impl Need {
    pub fn shown_by(reason: &'static str, who: Who) -> Self {
        Need { who, reason, rests_on_a_selector: false }
    }

    fn stated_by_a_selector(who: Who) -> Self {
        Need { who, reason: "tokens.required", rests_on_a_selector: true }
    }
}

/// The want of a token.
pub struct Gap {
    /// The container, or the pod.
    pub subject: Subject,
    pub standing: Standing,
    pub basis: Basis,
    /// Why automount gives it none. `None` if it would not help.
    pub automount: Option<Automount>,
    /// A Secret that is mounted as the token is at fault.
    pub is_in_a_token_secret: bool,
    pub absent: Option<Subject>,
}

impl<'a> Facts<'a> {
    pub fn automount(&self) -> Automount {
        let unless_stored =
            if self.pod.stage == Stage::Stored { Automount::Past } else { Automount::On };
        match self.spec().automount_service_account_token {
            Some(true) => unless_stored,
            Some(false) => Automount::OffByThePod,
            None => match self.account() {
                Some(account) if account.automount == Some(false) => Automount::OffByTheAccount,
                None if self.pod.stage != Stage::Stored => Automount::Unknown,
                _ => unless_stored,
            },
        }
    }

    /// One for each of the pod's own containers.
    pub fn token_views(&self) -> &[TokenView<'a>] {
        self.token_views.get_or_init(|| {
            let (files, reused) = (self.files(), reused_by_automount(self.spec()));
            self.spec()
                .own_containers()
                .map(|container| TokenView::of(container, files, reused))
                .collect()
        })
    }

    pub fn token_views_of(&self, who: Who) -> &[TokenView<'a>] {
        match who {
            Who::Container(position) => &self.token_views()[position..=position],
            Who::AnyContainer => self.token_views(),
        }
    }

    /// Who is sure to need the API.
    pub fn token_needs(&self) -> &[Need] {
        self.token_needs.get_or_init(|| self.find_needs())
    }

    pub fn surely_needs_a_token(&self, who: Who) -> bool {
        let needs = self.token_needs();
        match (who, needs) {
            (Who::AnyContainer, _) => !needs.is_empty(),
            (_, [Need { who: Who::AnyContainer, .. }]) => self.token_views().len() == 1,
            // They are in the order of the containers.
            _ => needs.binary_search_by_key(&who, |need| need.who).is_ok(),
        }
    }

    pub fn will_find_a_token(&self, view: &TokenView<'a>) -> bool {
        self.gap_in(view.file).is_none()
            || (self.gap_in(view.with_automount).is_none() && self.automount() == Automount::On)
    }

    /// `None` if there will be a token.
    pub fn token_gap(&self, who: Who) -> Option<Gap> {
        let views = self.token_views_of(who);
        let mut gap = self.gap_in_all(views.iter().map(|view| view.file))?;
        if let [only] = views {
            gap.subject = Subject::container(&only.container.name);
        }
        if self.gap_in_all(views.iter().map(|view| view.with_automount)).is_none() {
            match self.automount() {
                Automount::On => return None,
                Automount::Unknown => gap.standing = Standing::Unconfirmed,
                Automount::OffByTheAccount => gap.basis = gap.basis.max(Basis::NameTypoOrContent),
                _ => {}
            }
            gap.automount = Some(self.automount());
        }
        Some(gap)
    }

    /// Whether a container must take its token from this Secret, and if `key` is given, from that.
    pub fn is_token_source(&self, name: &str, key: Option<&str>) -> bool {
        let sources = self.token_sources.get_or_init(|| {
            let mut sources: FxHashMap<&str, FxHashSet<&str>> = FxHashMap::default();
            for view in if self.mounts_a_secret() { self.token_views() } else { &[] } {
                if let TokenFile::Key(reference, key) = view.file
                    && !reference.optional
                {
                    sources.entry(&reference.name).or_default().insert(key);
                }
            }
            sources
        });
        sources.get(name).is_some_and(|keys| key.is_none_or(|key| keys.contains(key)))
    }

    fn find_needs(&self) -> Vec<Need> {
        let mut selectors: Vec<_> = self.settings.token_required.iter().collect();
        selectors.retain(|selector| self.pod.is_chosen_by(selector));
        let step = argo::Step::of(self.metadata(), self.spec());
        if selectors.is_empty() && step.is_none() {
            return Vec::new();
        }
        let is_chosen = |container: &Container| {
            let mut lists = selectors.iter().filter_map(|selector| selector.images.as_deref());
            lists.any(|patterns| {
                ImageName::parse(&container.image)
                    .is_ok_and(|image| any_image_matches(patterns, &image))
            })
        };
        let mut needs = Vec::new();
        for (position, container) in self.spec().own_containers().enumerate() {
            let who = Who::Container(position);
            if step.as_ref().is_some_and(|step| step.needs_a_token_in(container)) {
                needs.push(Need::shown_by(argo::EXECUTOR, who));
            } else if is_chosen(container) && !container.sets_kubeconfig() {
                needs.push(Need::stated_by_a_selector(who));
            }
        }
        // Any container that needs a token would meet this need too.
        if needs.is_empty()
            && selectors.iter().any(|selector| selector.images.is_none())
            && !self.spec().own_containers().any(Container::sets_kubeconfig)
        {
            needs.push(Need::stated_by_a_selector(Who::AnyContainer));
        }
        needs
    }

    /// `None` if one of them is a token. Otherwise the gap that is least held against the pod.
    fn gap_in_all(&self, files: impl Iterator<Item = TokenFile<'a>>) -> Option<Gap> {
        let mut mildest: Option<Gap> = None;
        for file in files {
            let gap = self.gap_in(file)?;
            let is_plain = |gap: &Gap| gap.standing == Standing::Firm && !gap.is_in_a_token_secret;
            if mildest.as_ref().is_none_or(is_plain) {
                mildest = Some(gap);
            }
        }
        mildest
    }

    fn gap_in(&self, file: TokenFile) -> Option<Gap> {
        let plain = Gap {
            subject: Subject::pod(),
            standing: Standing::Firm,
            basis: Basis::Manifest,
            automount: None,
            is_in_a_token_secret: matches!(file, TokenFile::Key(reference, _) if !reference.optional),
            absent: None,
        };
        let (name, key) = match file {
            TokenFile::Present | TokenFile::Projected(..) => return None,
            TokenFile::Absent => return Some(plain),
            TokenFile::Key(reference, key) => (&*reference.name, key),
            TokenFile::Perhaps(reference) => (&*reference.name, "token"),
        };
        let (standing, absent) = match self.secret(name) {
            Lookup::Found(secret) if secret.has_value(key) => return None,
            Lookup::Found(secret) => (self.standing_of_absent_key(name, &secret, key), None),
            Lookup::Missing => (self.standing_of_absent_secret(name), absent_secret(name)),
            Lookup::Unknown => (Standing::Unconfirmed, None),
        };
        let lacking = absent.clone().unwrap_or_else(|| Subject::secret(name).with_key(key));
        Some(Gap { standing, basis: self.basis_of_absence(&lacking), absent, ..plain })
    }
}
