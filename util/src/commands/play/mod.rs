//! `muniverse play` and `muniverse inspect`. The page keeps the pace: it asks for each step, over a WebSocket that lasts
//! as long as its game.

mod inspection;

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use axum::Router;
use axum::extract::ws::{Message, WebSocket};
use axum::extract::{Path, State, WebSocketUpgrade};
use axum::response::Response;
use axum::routing::get;
use include_dir::{Dir, include_dir};
use muniverse::{EnvSpec, Event, Files, LogKind};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use self::inspection::{Inspection, Question};
use crate::support::describe::{describe_game, tally};
use crate::support::flags::{EnvFlags, RecordFlags};
use crate::support::play_session::PlaySession;
use crate::web::{WebFlags, answer, data_url, embedded};

static PICTURES: Dir = include_dir!("$CARGO_MANIFEST_DIR/pictures");

const MAX_OPEN_GAMES: usize = 16;
const MAX_REQUEST_BYTES: usize = 1 << 20;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A name from `muniverse list` [default: the gallery]
    game: Option<String>,
    /// The first episode's seed [default: random]
    #[arg(long, requires = "game")]
    seed: Option<u64>,
    #[command(flatten)]
    record: RecordFlags,
    #[command(flatten)]
    web: WebFlags,
    #[command(flatten)]
    env: EnvFlags,
}

#[derive(clap::Args)]
pub(crate) struct InspectArgs {
    /// A name from `muniverse list`
    game: String,
    /// The first episode's seed [default: random]
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    web: WebFlags,
    #[command(flatten)]
    env: EnvFlags,
}

struct Server {
    args: Args,
    inspects: bool,
    permits: Arc<Semaphore>,
}

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "lowercase")]
enum Request {
    /// The seed is text, because JavaScript's numbers cannot hold them all. An empty one is drawn at random.
    Reset {
        game: String,
        seed: String,
    },
    Step {
        events: Vec<String>,
        rate: std::num::NonZeroU32,
    },
    Inspect,
    Search(Question),
}

/// What one page has open.
struct Connection {
    server: Arc<Server>,
    permit: Option<OwnedSemaphorePermit>,
    session: Option<PlaySession>,
    inspection: Option<Inspection>,
}

pub(crate) fn run(args: Args, out: &mut impl Write) -> Result<()> {
    serve(args, false, out)
}

pub(crate) fn inspect(InspectArgs { game, seed, web, env }: InspectArgs, out: &mut impl Write) -> Result<()> {
    serve(Args { game: Some(game), seed, record: RecordFlags::default(), web, env }, true, out)
}

fn serve(args: Args, inspects: bool, out: &mut impl Write) -> Result<()> {
    args.record.prepare()?;
    args.env.check()?;
    // Only the game can say whether it knows an option.
    if let Some(name) = args.game.as_ref().filter(|_| !args.env.options().options.is_empty()) {
        args.env.open(name)?.reset(args.seed)?;
    }
    let first_page = match &args.game {
        Some(name) => {
            let seed = args.seed.map_or(String::new(), |seed| format!("&seed={seed}"));
            format!("game.html?name={}{seed}", args.env.catalogue.find(name)?.name)
        }
        None => "gallery.html".into(),
    };
    let server = Arc::new(Server { args, inspects, permits: Semaphore::new(MAX_OPEN_GAMES).into() });
    let routes = Router::new()
        .route("/games", get(async |State(server): State<Arc<Server>>| answer(move || games(&server.args)).await))
        .route("/pictures/{file}", get(async |Path(name): Path<String>| embedded(&PICTURES, &name)))
        .route("/seat", get(accept))
        .with_state(Arc::clone(&server));
    server.args.web.serve(routes, &first_page, out)
}

fn games(args: &Args) -> Result<Vec<Value>> {
    Ok(args.env.catalogue.all()?.iter().map(describe).collect())
}

fn describe(spec: &EnvSpec) -> Value {
    let picture = format!("{}.png", spec.variant_of.as_ref().unwrap_or(&spec.name));
    let has_picture = matches!(spec.files, Files::BuiltIn(_)) && PICTURES.contains(&picture);
    let mut game = describe_game(spec);
    game["picture"] = json!(has_picture.then(|| format!("pictures/{picture}")));
    game["tap_keys"] = json!(spec.tap_keys);
    game["input"] = json!(spec.input.to_string());
    game["mouse_required"] = json!(spec.mouse_required);
    game["step_rate"] = json!(spec.step_rate);
    game["frame_rate"] = json!(spec.frame_rate);
    game
}

async fn accept(State(server): State<Arc<Server>>, upgrade: WebSocketUpgrade) -> Response {
    let connection = Connection { server, permit: None, session: None, inspection: None };
    upgrade
        .max_message_size(MAX_REQUEST_BYTES)
        .on_upgrade(async |socket| drop(serve_requests(socket, connection).await))
}

async fn serve_requests(mut socket: WebSocket, mut connection: Connection) -> Result<()> {
    while let Some(message) = socket.recv().await {
        let Message::Text(request) = message? else { continue };
        let reply;
        (reply, connection) = tokio::task::spawn_blocking(move || (connection.carry_out(&request), connection)).await?;
        let reply = reply.unwrap_or_else(|error| json!({ "error": format!("{error:#}") }));
        socket.send(Message::text(reply.to_string())).await?;
    }
    Ok(tokio::task::spawn_blocking(move || drop(connection)).await?)
}

impl Connection {
    fn carry_out(&mut self, request: &str) -> Result<Value> {
        let (mut reward, mut time_limit) = (0.0, None);
        match serde_json::from_str(request)? {
            Request::Reset { game, seed } => {
                let seed = parse_seed(&seed)?;
                let session = self.open(&game)?;
                session.reset(seed)?;
                match session.state() {
                    Ok(state) => time_limit = state["timeLimit"].as_f64(),
                    // A `state()` that fails ends the episode, but a person can play without it.
                    Err(_) => session.reset(Some(session.progress.seed))?,
                }
                self.inspection.iter_mut().for_each(Inspection::note_reset);
            }
            Request::Search(question) => {
                let env = self.session.as_mut().and_then(PlaySession::bare_env);
                let (inspection, env) =
                    self.inspection.as_mut().zip(env).context("only `muniverse inspect` searches")?;
                return inspection.answer(question, env);
            }
            Request::Step { events, rate } => {
                let events = events.iter().map(|event| event.parse()).collect::<Result<Vec<Event>, _>>()?;
                reward = self.session()?.step(Duration::from_secs(1) / rate.get(), &events)?;
            }
            Request::Inspect => {
                // The log matters most after a fault, when there is no state.
                let session = self.session()?;
                return Ok(json!({ "state": session.state().ok(), "log": session.env().log() }));
            }
        }
        let is_recording = self.server.args.record.record.is_some();
        let inspects = self.server.inspects;
        let session = self.session()?;
        let log = if session.progress.steps == 0 { session.env().log_entries() } else { Vec::new() };
        let warnings: Vec<_> =
            log.into_iter().filter(|entry| entry.kind == LogKind::Warning).map(|entry| entry.text).collect();
        Ok(json!({
            "reward": reward,
            "timeLimit": time_limit,
            "inspects": inspects,
            "warnings": warnings,
            "frame": data_url(&session.frame()?.png()),
            "tally": tally(&session.progress),
            "seed": session.env().seed().map(|seed| seed.to_string()),
            "recording": is_recording,
            "saved": session.saved.as_ref().filter(|folder| folder.exists()).map(|folder| folder.to_string_lossy()),
        }))
    }

    fn open(&mut self, game: &str) -> Result<&mut PlaySession> {
        if self.permit.is_none() {
            let full = |_| anyhow!("{MAX_OPEN_GAMES} games are open, which is the limit; close one of their pages");
            self.permit = Some(Arc::clone(&self.server.permits).try_acquire_owned().map_err(full)?);
        }
        let is_outdated = self.inspection.as_ref().is_some_and(|inspection| inspection.is_outdated);
        if is_outdated || self.session.as_ref().is_none_or(|session| session.spec().name != game) {
            let Server { args, inspects, .. } = &*self.server;
            let env = if *inspects {
                let (inspection, env) = Inspection::open(args.env.catalogue.find(game)?, args.env.options())?;
                self.inspection = Some(inspection);
                env
            } else {
                args.env.open(game)?
            };
            self.session = Some(PlaySession::new(env, &args.record));
        }
        self.session()
    }

    fn session(&mut self) -> Result<&mut PlaySession> {
        self.session.as_mut().context("no game is open")
    }
}

fn parse_seed(text: &str) -> Result<Option<u64>> {
    let seed = Some(text.trim()).filter(|text| !text.is_empty()).map(str::parse).transpose();
    seed.map_err(|_| anyhow!("the seed {text:?} is not a whole number from 0 to {}", u64::MAX))
}
