//! What `muniverse inspect` adds to playing: a search for the score and the end, and a way to ask the page.

use anyhow::{Context, Result, ensure};
use muniverse::{Env, EnvSpec, Options};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::search::{
    Finding, Given, Listed, Place, Role, Searcher, Wanted, ask_search, find_ending, judge_numbers, loading_trial,
    write_checked,
};
use crate::support::progress::Progress;
use crate::support::trial::Trial;

const MAX_LISTED: usize = 30;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
pub(super) enum Question {
    /// The game shows this number now.
    Narrow {
        value: f64,
    },
    /// The game has just ended.
    Ended,
    Forget,
    /// The listed places, with what each holds now.
    List,
    Pick {
        index: usize,
        role: Role,
    },
    Evaluate {
        expression: String,
    },
}

enum Search {
    Number { given: Given, count: usize, places: Vec<Place> },
    End { step: usize, findings: Vec<Finding> },
}

pub(super) struct Inspection {
    spec: EnvSpec,
    options: Options,
    searcher: Searcher,
    search: Option<Search>,
    /// Whether the game's files have been written since it was opened.
    pub(super) is_outdated: bool,
}

impl Inspection {
    /// Also returns the environment to play in.
    pub(super) fn open(spec: EnvSpec, options: Options) -> Result<(Self, Env)> {
        let searcher = Searcher::open(&spec, &options, &loading_trial(&spec), &Progress::of(&spec.name))?;
        let env = searcher.another_env()?;
        Ok((Self { spec, options, searcher, search: None, is_outdated: false }, env))
    }

    /// A search lives in its page.
    pub(super) fn note_reset(&mut self) {
        self.search = None;
    }

    pub(super) fn answer(&mut self, question: Question, env: &mut Env) -> Result<Value> {
        match question {
            Question::Narrow { value } => self.narrow(value, env)?,
            Question::Ended => {
                let trial = played(env)?;
                let step =
                    Some(trial.steps.len()).filter(|steps| *steps > 0).context("play until the game shows its end")?;
                let findings = find_ending(&mut self.searcher, &trial, step, &Progress::of(&self.spec.name))?.findings;
                self.search = Some(Search::End { step, findings });
            }
            Question::Forget => self.search = None,
            Question::List => {}
            Question::Pick { index, role } => return self.pick(index, role, env),
            Question::Evaluate { expression } => return ask_search(env, "evaluate", json!(expression)),
        }
        self.list(env)
    }

    fn narrow(&mut self, value: f64, env: &mut Env) -> Result<()> {
        let mut given = match self.search.take() {
            Some(Search::Number { given, .. }) => given,
            _ => ask_search::<()>(env, "forgetNumbers", Value::Null).map(|()| Given::new())?,
        };
        given.insert(env.save()?.num_steps(), value);
        ask_search::<()>(env, "narrow", json!(value))?;
        let Listed { count, places } = ask_search(env, "numbers", json!(MAX_LISTED))?;
        self.search = Some(Search::Number { given, count, places });
        Ok(())
    }

    fn list(&self, env: &mut Env) -> Result<Value> {
        let (role, count, places, given): (_, _, Vec<&Place>, _) = match &self.search {
            None => return Ok(json!({ "places": [] })),
            Some(Search::Number { given, count, places }) => {
                ("number", *count, places.iter().collect(), given.values().collect())
            }
            Some(Search::End { findings, .. }) => {
                ("end", findings.len(), findings.iter().take(MAX_LISTED).map(|each| &each.place).collect(), Vec::new())
            }
        };
        let values: Vec<Value> = ask_search(env, "read", places.iter().map(|place| json!(place.expression)).collect())?;
        let row = |(place, value): (&Place, Value)| json!({ "place": self.searcher.probes.describe(&place.expression), "lacks": place.lacks, "value": value });
        Ok(
            json!({ "search": role, "count": count, "given": given, "places": places.into_iter().zip(values).map(row).collect::<Vec<_>>() }),
        )
    }

    fn pick(&mut self, index: usize, role: Role, env: &mut Env) -> Result<Value> {
        let (trial, absent) = (played(env)?, "there is no such place in the list");
        let (wanted, finding) = match self.search.as_ref().context(absent)? {
            Search::End { step, findings } => (Wanted::End(*step), findings.get(index).context(absent)?.clone()),
            Search::Number { given, places, .. } => {
                ensure!(role != Role::Done, "a number cannot be the end");
                let place = vec![places.get(index).context(absent)?.clone()];
                let judged =
                    judge_numbers(&mut self.searcher, &trial, given, place, role, &Progress::of(&self.spec.name))?;
                let mut finding = judged
                    .findings
                    .into_iter()
                    .next()
                    .context("in a fresh page, that place does not hold all your numbers")?;
                finding.evidence.extend(judged.doubt.map(|doubt| format!("; but {doubt}")));
                (Wanted::Number(role, given.clone()), finding)
            }
        };
        ensure!(!self.is_outdated, "the adapter has been written; restart before you pick again");
        write_checked(&self.spec, &self.options, &trial, &wanted, &finding, &self.searcher.probes)?;
        self.is_outdated = true;
        Ok(json!({ "written": wanted.role().name(), "evidence": finding.evidence }))
    }
}

/// The episode so far.
fn played(env: &mut Env) -> Result<Trial> {
    let snapshot = env.save()?;
    Ok(Trial::recorded(snapshot.seed(), snapshot.steps()))
}
