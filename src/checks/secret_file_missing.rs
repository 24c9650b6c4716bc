use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use crate::{
    check::{Check, Find, Topic},
    check_id::CheckId,
    defect::Defect,
    ecosystem::path_variables,
    facts::{Facts, secret_files::AbsentFile, variables::UnusualVariable},
    kubernetes::{
        files::{Mounts, cleaned},
        pod::Container,
        value::Shape,
    },
    subject::Subject,
    words::{MOST_OFFERS, Quoted, nearest},
};

pub const CHECK: Check = Check {
    id: CheckId::SecretFileMissing,
    topic: Topic::Secrets,
    summary: "A `subPath`, or a variable that must hold a path, names no file of a Secret's \
        volume.",
    symptom: "\"is a directory\" or \"not a directory\" for a `subPath`; \"no such file\" or \
        \"file name too long\" from a cloud library.",
    cause: "The kubelet makes an empty folder for a `subPath` that names nothing. Or a variable \
        such as `GOOGLE_APPLICATION_CREDENTIALS`, `KUBECONFIG` or `SSL_CERT_FILE` points at a \
        key that the Secret lacks, or holds the file's content. Optional Secrets are not \
        reported.",
    cure: "Name a key of the Secret, or a path of the volume's `items`. Mount a key file, and \
        put its path in the variable.",
    find: Find::InPod(find),
    ..Check::PLAIN
};

/// A file that a container expects in a volume, with a sentence on where it says so.
type Expectation<'facts> = (AbsentFile<'facts>, String);

fn find(facts: &Facts) -> Vec<Defect> {
    let mut absent = Vec::new();
    if facts.mounts_a_secret() {
        for container in facts.spec().all_containers() {
            absent.extend(in_sub_paths(facts, container));
            absent.extend(in_variables(facts, container));
        }
    }
    let absent = absent.into_iter().enumerate();
    let absent =
        absent.map(|(count, (file, problem))| describe(&file, problem, count < MOST_OFFERS));
    let contents = facts.variables_shaped(Shape::Document);
    let mut seen = FxHashSet::default();
    absent
        .chain(contents.map(content_for_a_path))
        .filter(|defect| seen.insert(defect.subject.clone()))
        .collect()
}

fn in_sub_paths<'facts>(facts: &'facts Facts, container: &Container) -> Vec<Expectation<'facts>> {
    let mounts = container.volume_mounts.iter().filter(|mount| !mount.sub_path.is_empty());
    let absent = mounts.filter_map(|mount| {
        let file = facts.absent_file(&mount.name, &cleaned(&mount.sub_path))?;
        let problem = format!(
            "Container {} mounts subPath {} of volume {}, which has no such file, so it gets an empty folder.",
            Quoted(&container.name),
            Quoted(&mount.sub_path),
            Quoted(&mount.name)
        );
        Some((file, problem))
    });
    absent.collect()
}

fn in_variables<'facts, 'a>(
    facts: &'facts Facts<'a>,
    container: &'a Container<'a>,
) -> Vec<Expectation<'facts>> {
    let winners = LazyCell::new(|| facts.winning_variables(container));
    let mounts = LazyCell::new(|| Mounts::of(container));
    let absent = container.env.iter().enumerate().filter_map(|(position, variable)| {
        let (name, path) = (&*variable.name, &*variable.value);
        // A list of paths, or one that is yet to be filled in, is not judged.
        if !path.starts_with('/')
            || !path_variables::NAMES.contains(&name)
            || path.contains([':', '$'])
            || winners.get(name) != Some(&position)
        {
            return None;
        }
        let place = mounts.place_of(path)?;
        let file = facts.absent_file(&place.mount.name, &place.file)?;
        let problem = format!(
            "Container {} points {name} at {} in volume {}, which has no such file.",
            Quoted(&container.name),
            Quoted(&place.file),
            Quoted(&place.mount.name)
        );
        Some((file, problem))
    });
    absent.collect()
}

fn content_for_a_path(variable: &UnusualVariable) -> Defect {
    let problem = format!(
        "Container {} sets {} to the content of key {} of Secret {}, but it must hold the path of a file.",
        Quoted(variable.container),
        variable.name,
        Quoted(&variable.key),
        Quoted(&variable.secret)
    );
    let cure = "Mount the Secret as a volume, and set the variable to that file's path.";
    Defect::new(variable.subject(), problem, cure)
}

fn describe(absent: &AbsentFile, problem: String, offers_the_nearest: bool) -> Defect {
    let near = offers_the_nearest.then(|| nearest(&absent.file, absent.others())).flatten();
    let cure = match (near, absent.others().next()) {
        (Some(near), _) => format!("Did you mean {}?", Quoted(near)),
        (None, Some(first)) => format!("Name one of its files, such as {}.", Quoted(first)),
        (None, None) => "Add that key to the Secret.".to_owned(),
    };
    let subject = Subject::volume(absent.volume).with_key(&absent.file);
    Defect { standing: absent.standing, ..Defect::new(subject, problem, cure) }
}
