//! Takes the message of a failed pull apart into its attempts, and weighs what each says.

use super::{
    PullFailure::{self, Absence, Limit, Other, Platform, Refusal, Unknown, Untold},
    pull_phrases::{
        BAD_SIGNATURE, DOUBTS_ABOUT_A_403, FULL_DISK, PHRASES, STATUS_403, UNREACHABLE,
    },
    words::{Words, is_cut},
};

/// The kubelet joins the errors of its credentials as `[one, other]`, in
/// pkg/kubelet/kuberuntime/kuberuntime_image.go. Errors have commas of their own, so a new one is
/// known by its first words.
const ERROR_OPENINGS: [&str; 8] = [
    "rpc error:",
    "failed to ",
    "Error response from daemon:",
    "initializing source ",
    "unable to pull image",
    "choosing an image ",
    "copying system image ",
    "Source image rejected:",
];

/// `reason` is the container's waiting reason, or an event's. `image` is as the pod names it.
pub fn of_a_pull(reason: &str, message: &str, image: &str) -> PullFailure {
    if only_backs_off(reason, message) {
        return Untold;
    }
    let mut failures: Vec<PullFailure> = Vec::new();
    for error in errors_of_credentials(message) {
        let failure = of_credentials(error, image);
        if failure != Unknown || !is_cut(error) {
            failures.push(failure);
        }
    }
    // The reasons are those of pkg/kubelet/images/image_manager.go.
    match (reason, weigh_credentials(&failures)) {
        // The kubelet says the same of an image that is there, but was pulled with another credential.
        ("ErrImageNeverPull", _) => Unknown,
        ("InvalidImageName", _) => Other("the image's name is not valid"),
        ("RegistryUnavailable", Unknown) => UNREACHABLE,
        ("SignatureValidationFailed", Unknown) => BAD_SIGNATURE,
        (_, failure) => failure,
    }
}

fn only_backs_off(reason: &str, message: &str) -> bool {
    match message.strip_prefix("Back-off pulling image ") {
        Some(rest) => !rest.contains(' '),
        None => {
            message == "Error: ImagePullBackOff"
                || (message.is_empty() && reason == "ImagePullBackOff")
        }
    }
}

fn errors_of_credentials(message: &str) -> Vec<&str> {
    let mut errors = Vec::new();
    let mut start = 0;
    for (comma, separator) in message.match_indices(", ") {
        let next = comma + separator.len();
        if ERROR_OPENINGS.iter().any(|opening| message[next..].starts_with(opening)) {
            errors.push(&message[start..comma]);
            start = next;
        }
    }
    errors.push(&message[start..]);
    errors
}

fn weigh_credentials(failures: &[PullFailure]) -> PullFailure {
    // Credentials that got as far as one of these were not refused, whatever became of the others.
    let decisive = [Platform, FULL_DISK, BAD_SIGNATURE, Absence, Limit];
    if let Some(failure) = decisive.into_iter().find(|failure| failures.contains(failure)) {
        return failure;
    }
    let is_other = |failure: &PullFailure| matches!(failure, Other(_));
    match failures.first() {
        Some(first) if failures.iter().all(is_other) => *first,
        Some(_) if failures.iter().all(|failure| *failure == Refusal) => Refusal,
        _ => Unknown,
    }
}

fn of_credentials(error: &str, image: &str) -> PullFailure {
    // CRI-O also tries the image as an artifact, which adds nothing: internal/storage/image.go.
    let error = error.split_once("; artifact err:").map_or(error, |(of_image, _)| of_image);
    // containers/image puts the mirrors before the registry: docker/docker_image_src.go.
    let Some((_, attempts)) = error.split_once("(Mirrors also failed: ") else {
        return of_an_attempt(error, image);
    };
    let Some((mirrors, registry)) = attempts.rsplit_once("]): ") else { return Unknown };
    let may_want_credentials = |mirror| matches!(of_an_attempt(mirror, image), Refusal | Unknown);
    match of_an_attempt(registry, image) {
        // Where only the mirror is meant to serve the image, its credentials are what matters.
        Absence | Other(_) if mirrors.split("] [").any(may_want_credentials) => Unknown,
        failure => failure,
    }
}

fn of_an_attempt(error: &str, image: &str) -> PullFailure {
    let words = Words::of(error);
    if words.say_any(STATUS_403) && words.say_any(DOUBTS_ABOUT_A_403) {
        return Unknown;
    }
    let otherwise = if lacks_the_image(&words, image) { Absence } else { Unknown };
    words.look_up(PHRASES).unwrap_or(otherwise)
}

/// containerd ends many errors with "not found". Only the one that follows the image's full name
/// is about the image: core/remotes/docker/resolver.go.
fn lacks_the_image(words: &Words, image: &str) -> bool {
    let is_the_image = |word: &&str| {
        word.contains('/') && !word.contains("://") && short_name(word) == short_name(image)
    };
    words.iter().filter(is_the_image).any(|name| words.say(&format!(": {name}: not found:")))
}

/// The last part of the repository, which stays the same when a runtime completes the name.
fn short_name(image: &str) -> &str {
    let last = image.rsplit('/').next().unwrap_or_default();
    last.split([':', '@']).next().unwrap_or_default()
}
