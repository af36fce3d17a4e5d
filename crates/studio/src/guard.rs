//! Keeps other sites out. Any page in the same browser can send a request to this computer, and one whose name has
//! been pointed here could read the answer too.

use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const LONGEST_ADDRESS: usize = 32 << 10;
pub const LARGEST_BODY: usize = 64 << 10;

const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'self'; style-src-attr 'unsafe-inline'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

fn refusal(request: &Request, port: u16) -> Option<(StatusCode, String)> {
    let all = |name: &'static str| request.headers().get_all(name).iter().map(|it| it.to_str().unwrap_or_default());
    let is_own = |host: &str| {
        let (name, own_port) = host.rsplit_once(':').unwrap_or((host, "80"));
        own_port == port.to_string() && (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
    };
    let advice = format!("Type http://127.0.0.1:{port} into the address bar.");
    let host = all("host").next().unwrap_or_default();
    if !is_own(host) || all("host").count() > 1 || request.uri().authority().is_some_and(|it| it != host) {
        Some((StatusCode::FORBIDDEN, format!("The studio does not answer to that name. {advice}")))
    } else if all("origin").any(|origin| origin != format!("http://{host}"))
        || all("sec-fetch-site").any(|site| site != "same-origin" && site != "none")
    {
        Some((StatusCode::FORBIDDEN, format!("The studio does not answer other sites. {advice}")))
    } else if request.uri().query().is_some_and(|query| query.len() > LONGEST_ADDRESS) {
        Some((StatusCode::URI_TOO_LONG, "This address is too long. Write some of its changes to the files.".into()))
    } else {
        None
    }
}

pub async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    let mut response = match refusal(&request, port) {
        Some(refusal) => refusal.into_response(),
        None => next.run(request).await,
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
