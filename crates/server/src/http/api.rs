//! The API's requests, as `docs/server-api.md` gives them.

use axum::extract::rejection::QueryRejection;
use axum::extract::{DefaultBodyLimit, Query, State};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use loa_rules::Move;
use serde::Deserialize;
use serde_json::{Value, json};

use super::extract::{Applicant, Body, GameId, MAX_BODY_BYTES, Token};
use super::{App, live};
use crate::game::{Action, GameView, Name};
use crate::hall::{Choices, Joining, SeatView};
use crate::refusal::{Code, Refusal};

const MOST_LISTED: usize = 50;

type Reply<T = SeatView> = Result<Json<T>, Refusal>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Invite {
    invite: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Play {
    ply: usize,
    r#move: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Offer {
    #[serde(default)]
    action: Action,
    ply: Option<usize>,
}

#[derive(Deserialize)]
struct Listing {
    ids: String,
}

pub fn routes() -> Router<App> {
    Router::new()
        .route("/info", get(info))
        .route("/quick-match", post(quick_match))
        .route("/invites", post(find_invite))
        .route("/games", post(create).get(list))
        .route("/games/{id}", get(show))
        .route("/games/{id}/live", get(live::open))
        .route("/games/{id}/join", post(join))
        .route("/games/{id}/moves", post(play))
        .route("/games/{id}/draw", post(draw))
        .route("/games/{id}/rematch", post(rematch))
        .route("/games/{id}/resign", post(resign))
        .route("/games/{id}/claim", post(claim))
        .route("/games/{id}/cancel", post(cancel))
        .method_not_allowed_fallback(async || Code::WrongMethod.because("The Allow header lists this path's methods."))
        .fallback(no_such_path)
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
}

pub async fn no_such_path() -> Refusal {
    Code::NotFound.because("There is nothing at this path. The API begins at /api/info.")
}

async fn info(State(app): State<App>) -> Json<Value> {
    let patience = app.settings.patience;
    let mut limits = json!(app.gate.limits);
    limits["name_characters"] = Name::MAX_CHARACTERS.into();
    limits["body_bytes"] = MAX_BODY_BYTES.into();
    limits["listed_games"] = MOST_LISTED.into();
    Json(json!({
        "server": "loa",
        "api": 1,
        "keep_seconds": app.settings.keep.0.map(|keep| keep.as_secs()),
        "claim_after_seconds": patience.claim_after.as_secs(),
        "claim_untimed_after_seconds": patience.claim_untimed_after.as_secs(),
        "drop_after_seconds": patience.drop_after.as_secs(),
        "limits": limits,
    }))
}

async fn create(State(app): State<App>, Applicant(client): Applicant, Body(choices): Body<Choices>) -> Reply {
    app.hall.ask(move |hall| hall.create(&choices, &client)).await.map(Json)
}

async fn quick_match(State(app): State<App>, Applicant(client): Applicant, Body(choices): Body<Choices>) -> Reply {
    app.hall.ask(move |hall| hall.quick_match(&choices, &client)).await.map(Json)
}

async fn find_invite(State(app): State<App>, _: Applicant, Body(body): Body<Invite>) -> Reply<GameView> {
    app.hall.ask(move |hall| hall.find_invite(&body.invite)).await.map(Json)
}

async fn join(
    State(app): State<App>,
    GameId(id): GameId,
    Applicant(client): Applicant,
    Body(joining): Body<Joining>,
) -> Reply {
    app.hall.ask(move |hall| hall.join(&id, &joining, &client)).await.map(Json)
}

async fn show(State(app): State<App>, GameId(id): GameId, token: Option<Token>) -> Result<Response, Refusal> {
    Ok(match token {
        Some(Token(token)) => {
            Json(app.hall.ask(move |hall| hall.as_player(&id, &token, |_, _, _| Ok(()))).await?).into_response()
        }
        None => Json(app.hall.ask(move |hall| hall.show(&id)).await?).into_response(),
    })
}

async fn list(State(app): State<App>, query: Result<Query<Listing>, QueryRejection>) -> Reply<Value> {
    let listing = query.ok().filter(|listing| listing.ids.split(',').count() <= MOST_LISTED);
    let Query(Listing { ids }) =
        listing.ok_or_else(|| Code::BadRequest.because(format!("Name up to {MOST_LISTED} games, as ?ids=ID,ID.")))?;
    let games: Vec<GameView> =
        app.hall.ask(move |hall| ids.split(',').filter_map(|id| hall.look(id).transpose()).collect()).await?;
    Ok(Json(json!({ "games": games })))
}

async fn play(State(app): State<App>, GameId(id): GameId, Token(token): Token, Body(play): Body<Play>) -> Reply {
    let mv: Move = play.r#move.parse().map_err(|error| Code::BadRequest.because(error))?;
    let played = app
        .hall
        .ask(move |hall| hall.as_player(&id, &token, |hall, game, side| Ok(game.play(side, play.ply, mv, hall.now)?)));
    played.await.map(Json)
}

async fn draw(State(app): State<App>, GameId(id): GameId, Token(token): Token, Body(offer): Body<Offer>) -> Reply {
    let answered = app.hall.ask(move |hall| {
        hall.as_player(&id, &token, |hall, game, side| Ok(game.draw(side, offer.action, offer.ply, hall.now)?))
    });
    answered.await.map(Json)
}

async fn rematch(
    State(app): State<App>,
    GameId(id): GameId,
    Token(token): Token,
    Applicant(client): Applicant,
    Body(offer): Body<Offer>,
) -> Reply {
    app.hall.ask(move |hall| hall.rematch(&id, &token, offer.action, &client)).await.map(Json)
}

async fn resign(State(app): State<App>, GameId(id): GameId, Token(token): Token) -> Reply {
    let resigned =
        app.hall.ask(move |hall| hall.as_player(&id, &token, |hall, game, side| Ok(game.resign(side, hall.now)?)));
    resigned.await.map(Json)
}

async fn claim(State(app): State<App>, GameId(id): GameId, Token(token): Token) -> Reply {
    let claimed = app.hall.ask(move |hall| {
        hall.as_player(&id, &token, |hall, game, side| Ok(game.claim(side, &hall.settings.patience, hall.now)?))
    });
    claimed.await.map(Json)
}

async fn cancel(State(app): State<App>, GameId(id): GameId, Token(token): Token) -> Reply {
    app.hall.ask(move |hall| hall.as_player(&id, &token, |_, game, _| Ok(game.cancel()?))).await.map(Json)
}
