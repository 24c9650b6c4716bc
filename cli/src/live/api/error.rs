//! Why a read failed.

use std::fmt;

use http::StatusCode;
use serde::Deserialize;

/// What the API server says of a path that it does not serve, as opposed to an absent object.
const UNKNOWN_PATH: &str = "the server could not find the requested resource";
const LONGEST_MESSAGE: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Error {
    /// RBAC does not allow it.
    Forbidden,
    Unauthorized {
        server: String,
    },
    /// The credentials expired, and could not be renewed.
    Renewal(String),
    /// The error has the name of what is absent, if the API server gives it.
    NotFound {
        name: Option<String>,
    },
    /// The token of a list's next page is too old.
    Expired,
    /// Any other status, with the API server's own message if it has one.
    Status {
        code: StatusCode,
        message: Option<String>,
    },
    Unreachable {
        server: String,
        cause: String,
    },
    /// A success whose body is not what was asked for.
    Unexpected(String),
}

#[derive(Deserialize)]
struct Status {
    kind: String,
    #[serde(default)]
    reason: String,
    #[serde(default)]
    message: String,
    details: Option<Details>,
}

#[derive(Deserialize)]
struct Details {
    name: Option<String>,
}

impl Error {
    pub fn not_a_list() -> Self {
        Error::Unexpected("the answer is not a list of them".to_owned())
    }

    /// Of a list: whether the server has no such kind. It says that with or without a Status.
    pub fn is_an_unknown_path(&self) -> bool {
        matches!(self, Error::NotFound { .. } | Error::Status { code: StatusCode::NOT_FOUND, .. })
    }

    /// A body that is no Status comes from something in between. It is neither believed nor shown:
    /// a proxy's error page may repeat the request's headers.
    pub(super) fn of_response(server: &str, code: StatusCode, body: &[u8]) -> Self {
        let status = serde_json::from_slice(body).ok().filter(|one: &Status| one.kind == "Status");
        match (code, status) {
            (StatusCode::UNAUTHORIZED, _) => Error::Unauthorized { server: server.to_owned() },
            (StatusCode::FORBIDDEN, Some(_)) => Error::Forbidden,
            (StatusCode::GONE, Some(_)) => Error::Expired,
            (StatusCode::NOT_FOUND, Some(status))
                if status.reason == "NotFound" && !status.message.starts_with(UNKNOWN_PATH) =>
            {
                Error::NotFound { name: status.details.and_then(|details| details.name) }
            }
            (code, status) => {
                let message = status.map(|status| shorten(&status.message, LONGEST_MESSAGE));
                Error::Status { code, message }
            }
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Error::Forbidden => write!(out, "the kubeconfig's user is not allowed to"),
            Error::Unauthorized { server } => {
                write!(
                    out,
                    "the API server at {server} does not accept the kubeconfig's credentials"
                )
            }
            Error::Renewal(cause) => {
                write!(out, "cannot renew the kubeconfig's credentials: {cause}")
            }
            Error::NotFound { name: Some(name) } => {
                write!(out, "the server knows no {:?}", shorten(name, LONGEST_MESSAGE))
            }
            Error::NotFound { name: None } => write!(out, "the server does not know them"),
            Error::Expired => write!(out, "the list expired each time before its last page"),
            Error::Status { code, message: Some(message) } => {
                write!(out, "the API server answered {code}: {message}")
            }
            Error::Status { code, message: None } => {
                write!(out, "the answer is {code}, and is not the API server's: is it a proxy's?")
            }
            Error::Unreachable { server, cause } => {
                write!(out, "cannot reach the API server at {server}: {cause}")
            }
            Error::Unexpected(what) => write!(out, "{what}"),
        }
    }
}

impl std::error::Error for Error {}

/// The cause, in words that hold no credentials.
pub(super) fn describe(error: kube::Error) -> String {
    let error = anyhow::Error::new(error);
    // Its words would quote the provider's arguments and output.
    let is_providers = |cause: &(dyn std::error::Error + 'static)| {
        cause.is::<kube::client::AuthError>()
            || matches!(cause.downcast_ref(), Some(kube::Error::Auth(_)))
    };
    if error.chain().any(is_providers) {
        return "the user's auth-provider gave no credentials".to_owned();
    }
    let cause = error.root_cause().to_string();
    if cause.contains("UnsupportedCertVersion") {
        return "a certificate is of X.509 version 1, and only version 3 is supported: have the \
                client certificate signed again, with an extension such as \
                extendedKeyUsage=clientAuth"
            .to_owned();
    }
    cause
}

/// The first line, up to so many characters.
pub fn shorten(text: &str, most: usize) -> String {
    let line = text.trim().lines().next().unwrap_or_default();
    match line.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    }
}
