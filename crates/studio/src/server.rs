//! The routes. All that reads a file or runs the rules is done off the thread that answers.

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{DefaultBodyLimit, Path, RawQuery, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use maud::Render;
use serde_json::json;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::UnboundedReceiverStream;

use crate::address::Address;
use crate::games::wild;
use crate::page::{Page, Visit};
use crate::problem::Problem;
use crate::{Studio, assets, guard, lab, layout, locked, notices, stream};

type Shared = State<Arc<Studio>>;

/// The cookie that says which of Castle's trainers a browser is, in a tab whose address does not.
const TRAINER_COOKIE: &str = "tiltyard-trainer=";

pub fn routes(studio: Arc<Studio>, port: u16) -> Router {
    Router::new()
        .route("/", get(async || Redirect::to(lab::PAGES[0].path)))
        .route("/assets/{name}", get(asset))
        .route("/version/{page}", get(version))
        .route("/job/{page}", get(work))
        .route("/wild/step", post(step))
        .route("/{page}", get(page))
        .route("/{page}/{action}", post(act))
        .fallback(async || missing())
        .layer(DefaultBodyLimit::max(guard::LARGEST_BODY))
        .layer(middleware::from_fn_with_state(port, guard::guard))
        .with_state(studio)
}

pub fn fault() -> Problem {
    Problem::new(
        "Tiltyard has met a fault of its own",
        "The terminal has the details. Please report it, with this pack.",
    )
}

fn missing() -> Response {
    (StatusCode::NOT_FOUND, Html(layout::missing().into_string())).into_response()
}

async fn aside<R: IntoResponse + Send + 'static>(work: impl FnOnce() -> R + Send + 'static) -> Response {
    let failed = |_| (StatusCode::INTERNAL_SERVER_ERROR, Html(fault().render().into_string()));
    tokio::task::spawn_blocking(work).await.map_err(failed).into_response()
}

async fn asset(Path(name): Path<String>) -> Response {
    assets::find(&name).map_or_else(missing, |(kind, text)| ([(header::CONTENT_TYPE, kind)], text).into_response())
}

async fn version(State(studio): Shared, Path(name): Path<String>) -> Response {
    let Some(page) = Page::named(&name) else { return missing() };
    aside(move || Visit::new(studio, page, "").version).await
}

async fn page(
    State(studio): Shared,
    Path(name): Path<String>,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
) -> Response {
    let (Some(page), query) = (Page::named(&name), query.unwrap_or_default()) else { return missing() };
    aside(move || {
        let notice =
            Address::of(page.path, &query).get(notices::TICKET).and_then(|it| locked(&studio.notices).collect(it));
        let visit = Visit::new(studio, page, &query);
        usual_trainer(&headers).into_iter().for_each(|name| _ = visit.trainer.set(name));
        Html(layout::whole(&visit.settled(), notice).into_string())
    })
    .await
}

fn usual_trainer(headers: &HeaderMap) -> Option<String> {
    let mut cookies = headers.get(header::COOKIE)?.to_str().ok()?.split(';');
    Address::of("", cookies.find_map(|it| it.trim().strip_prefix(TRAINER_COOKIE))?).get("as").map(String::from)
}

async fn work(
    State(studio): Shared,
    Path(name): Path<String>,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
) -> Response {
    let Some(page) = Page::named(&name) else { return missing() };
    let drawn = headers.get("tiltyard-drawn").and_then(|version| version.to_str().ok()).map(String::from);
    let lines = UnboundedReceiverStream::new(stream::start(studio, page, query.unwrap_or_default(), drawn));
    let body = Body::from_stream(lines.map(Ok::<_, Infallible>));
    ([(header::CONTENT_TYPE, "application/x-ndjson")], body).into_response()
}

async fn act(
    State(studio): Shared,
    Path((name, action)): Path<(String, String)>,
    RawQuery(query): RawQuery,
    form: String,
) -> Response {
    let found =
        Page::named(&name).and_then(|page| Some((page, page.actions.iter().find(|(name, _)| *name == action)?)));
    let Some((page, (_, action))) = found else { return missing() };
    aside(move || {
        let _acting = studio.acting.read();
        let visit = Visit::new(studio.clone(), page, &query.unwrap_or_default());
        let done = action(&visit, &Address::of(page.path, &form));
        let cookie = visit.trainer.get().map(|name| {
            let value = Address::of("", "").with("as", name).view();
            [(
                header::SET_COOKIE,
                format!("{TRAINER_COOKIE}{value}; Path=/castle; Max-Age=31536000; HttpOnly; SameSite=Strict"),
            )]
        });
        let (next, notice) = match done {
            Ok(next) => (next, visit.notice.into_inner()),
            Err(problem) => (visit.address.clone(), Some(problem.render())),
        };
        let ticket = notice.map(|notice| locked(&studio.notices).leave(notice));
        (cookie, Redirect::to(&next.with_all(notices::TICKET, ticket).to_string()))
    })
    .await
}

async fn step(State(studio): Shared, Json(step): Json<wild::Step>) -> Response {
    let refused = |problem: Problem| json!({"problem": problem.render().into_string()});
    aside(move || {
        let _acting = studio.acting.read();
        Json(wild::step(&studio, &step).unwrap_or_else(refused))
    })
    .await
}
