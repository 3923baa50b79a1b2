//! The catalogue's pages in Markdown: a gallery, and a page for each family and each game outside one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::census::Census;
use crate::genre::GENRES;
use crate::spec::EnvSpec;

const NOTICE: &str = "<!-- Written by `make catalogue` from the manifests in games/. Edit those instead. -->";
const GALLERY_COLUMNS: usize = 5;
/// A family with more games than this shows only its first row in the gallery.
const MAX_GALLERY_GAMES: usize = 25;
/// A mean of fewer episodes is not shown.
const MIN_EPISODES: u32 = 10;

/// What the random agent achieved in one environment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    /// How many whole episodes the agent played.
    pub episodes: u32,
    /// The mean total reward of an episode.
    pub score: f64,
    /// The mean length of an episode.
    pub steps: f64,
    /// The speed, with every frame observed.
    pub steps_per_second: f64,
}

/// A base game, then its variants.
type Game<'a> = Vec<(&'a EnvSpec, Figures)>;
type Fact = (&'static str, fn(&EnvSpec) -> String);

const FACTS: [Fact; 10] = [
    ("Genre", |spec| escaped(&spec.genre)),
    ("Controls", |spec| escaped(&spec.controls)),
    ("Reward", |spec| escaped(&spec.reward)),
    ("Ending", |spec| escaped(&spec.ending)),
    ("Notes", |spec| escaped(&spec.notes)),
    ("At 84×84 in grey", |spec| escaped(&spec.lost_in_grey)),
    ("Only for evaluation", |spec| if spec.evaluation_only { "Every seed gives the same level." } else { "" }.into()),
    ("Source", source),
    ("Author", |spec| escaped(&spec.author)),
    ("Licence", licence),
];

/// Each page's text by its file name, or what is missing from a manifest or from `figures`.
pub fn catalogue_pages(
    specs: &[EnvSpec],
    figures: &BTreeMap<String, Figures>,
) -> Result<BTreeMap<String, String>, String> {
    let mut groups: BTreeMap<&str, Vec<Game>> = BTreeMap::new();
    for base in specs.iter().filter(|spec| spec.variant_of.is_none()) {
        let variants = specs.iter().filter(|spec| spec.variant_of.as_ref() == Some(&base.name));
        let game = std::iter::once(base).chain(variants).map(|spec| with_figures(spec, figures));
        groups.entry(base.family.as_ref().unwrap_or(&base.name)).or_default().push(game.collect::<Result<_, _>>()?);
    }
    let pages = groups.iter().map(|(name, games)| (format!("{name}.md"), page(name, games)));
    Ok(pages.chain([("README.md".into(), gallery(specs, &groups))]).collect())
}

/// Fails if the spec lacks a text or the figures that its page needs.
fn with_figures<'a>(spec: &'a EnvSpec, figures: &BTreeMap<String, Figures>) -> Result<(&'a EnvSpec, Figures), String> {
    let EnvSpec { name, description, controls, reward, ending, author, license, .. } = spec;
    let keys = ["description", "controls", "reward", "ending", "author", "license"];
    let mut texts = keys.into_iter().zip([description, controls, reward, ending, author, license]);
    if let Some((key, _)) = texts.find(|(_, text)| text.is_empty()) {
        return Err(format!("the manifest of {name} needs `{key}`"));
    }
    let missing = || format!("{name} has no figures; run `make survey GAMES={name}`");
    Ok((spec, *figures.get(name).ok_or_else(missing)?))
}

fn gallery(specs: &[EnvSpec], groups: &BTreeMap<&str, Vec<Game>>) -> String {
    let Census { families, games, variants } = Census::of(specs);
    let count = |keep: fn(&&EnvSpec) -> bool| Census::of(specs.iter().filter(keep)).games;
    let (fetched, action) = (count(|spec| spec.source.is_some()), count(|spec| spec.is_action()));
    let (evaluation_only, agpl_games) = (count(|spec| spec.evaluation_only), count(|spec| is_agpl(spec)));
    let agpl = groups.iter().filter(|(_, games)| games.iter().any(|game| is_agpl(game[0].0)));
    let agpl: Vec<_> = agpl.map(|(name, _)| format!("[{name}]({name}.md)")).collect();
    let mut text = format!(
        "{NOTICE}\n\n# Catalogue\n\n{games} games, {variants} variants of them, and {families} families. {action} are \
         action games, some of them remakes of one classic,\nand {evaluation_only} have one level each and are only for \
         evaluation. {fetched} of the games are other people's, fetched on first\nuse and under their own licences; the \
         rest are built in. [Games](../games.md#catalogue) says how they are checked and\nmeasured, and which are left out.\n"
    );
    if !agpl.is_empty() {
        text += &format!("\n**{agpl_games} games are under the AGPL:** those of {}.\n", agpl.join(" and "));
    }
    let mut all: Vec<Game> = groups.values().flatten().cloned().collect();
    all.sort_by_key(|game| (game[0].0.rank.unwrap_or(u32::MAX), &game[0].0.name));
    let ranked = all.partition_point(|game| game[0].0.rank.is_some());
    if ranked > 0 {
        text += &format!("\n## Start here\n\n{}", picture_table(&all[..ranked]));
    }
    let genre_of = |game: &Game| GENRES.iter().position(|genre| genre.name == game[0].0.genre);
    for index in (0..GENRES.len()).map(Some).chain([None]) {
        let games: Vec<_> = all.iter().filter(|game| genre_of(game) == index).cloned().collect();
        if !games.is_empty() {
            text += &genre_section(index.map_or("Others", |index| GENRES[index].title), games);
        }
    }
    text += "\n## Families\n\n| Family | Games | Variants |\n|---|--:|--:|\n";
    for (name, games) in groups.iter().filter(|(_, games)| games[0][0].0.family.is_some()) {
        let Census { games, variants, .. } = Census::of(games.iter().flatten().map(|(spec, _)| *spec));
        text += &format!("| [{name}]({name}.md) | {games} | {variants} |\n");
    }
    text
}

/// A large family gets one row, after the rest.
fn genre_section(title: &str, games: Vec<Game>) -> String {
    let mut text = format!("\n## {title} ({})\n", games.len());
    let mut families: BTreeMap<&str, Vec<Game>> = BTreeMap::new();
    for game in &games {
        families.entry(game[0].0.family.as_deref().unwrap_or_default()).or_default().push(game.clone());
    }
    families.retain(|name, games| !name.is_empty() && games.len() > MAX_GALLERY_GAMES);
    let is_in_large_family = |game: &Game| game[0].0.family.as_deref().is_some_and(|name| families.contains_key(name));
    let others: Vec<_> = games.iter().filter(|game| !is_in_large_family(game)).cloned().collect();
    if !others.is_empty() {
        text += &format!("\n{}", picture_table(&others));
    }
    for (name, games) in &families {
        text += &format!(
            "\n[{name}]({name}.md) has {}, such as:\n\n{}",
            games.len(),
            picture_table(&games[..GALLERY_COLUMNS])
        );
    }
    text
}

fn picture_table(games: &[Game]) -> String {
    let tile = |game: &Game| {
        let EnvSpec { name, family, .. } = game[0].0;
        let link = format!("{}.md#{}", family.as_ref().unwrap_or(name), name.to_lowercase().replace('.', ""));
        format!(" [![](pictures/{name}.png)<br>{name}]({link}) |")
    };
    let columns = GALLERY_COLUMNS.min(games.len());
    let rows = games.chunks(GALLERY_COLUMNS).map(|row| format!("|{}\n", row.iter().map(tile).collect::<String>()));
    format!("|{}\n|{}\n{}", " |".repeat(columns), ":-:|".repeat(columns), rows.collect::<String>())
}

/// The page of a family, or of a game in none. Facts that all its games share are stated once, at the top.
fn page(name: &str, games: &[Game]) -> String {
    let first = games[0][0].0;
    let is_common =
        |(_, fact): &Fact| first.family.is_some() && games.iter().all(|game| fact(game[0].0) == fact(first));
    let (common, own): (Vec<_>, Vec<_>) = FACTS.into_iter().partition(is_common);
    let mut text = format!("{NOTICE}\n\n# {name}\n{}", facts(first, &common));
    for game in games {
        let base = game[0].0;
        if base.family.is_some() {
            text += &format!("\n## {}\n", base.name);
        }
        text += &format!("\n![](pictures/{}.png)\n\n{}\n", base.name, escaped(&base.description));
        text += &format!("{}\n{}", facts(base, &own), environment_table(game));
    }
    text
}

fn facts(spec: &EnvSpec, which: &[Fact]) -> String {
    let stated = which.iter().map(|(label, fact)| (label, fact(spec))).filter(|(_, text)| !text.is_empty());
    let lines: String = stated.map(|(label, text)| format!("- **{label}:** {text}\n")).collect();
    if lines.is_empty() { lines } else { format!("\n{lines}") }
}

fn environment_table(game: &Game) -> String {
    let has_variants = game.len() > 1;
    let last = |cell: &str| if has_variants { format!(" {cell} |") } else { String::new() };
    let mut table = format!(
        "| Environment | Size | Step limit | Random score | Its steps | Steps a second |{}\n\
         |---|---|--:|--:|--:|--:|{}\n",
        last("Differs"),
        last("---"),
    );
    for (spec, Figures { episodes, score, steps, steps_per_second }) in game {
        let EnvSpec { name, width, height, .. } = spec;
        let limit = spec.max_steps.map_or("none".into(), |limit| limit.to_string());
        let differs = last(&spec.variant_of.as_ref().map_or(String::new(), |_| escaped(&spec.description)));
        let random = if *episodes < MIN_EPISODES { "– | –".into() } else { format!("{score:.1} | {steps:.0}") };
        table += &format!("| `{name}` | {width}×{height} | {limit} | {random} | {steps_per_second:.0} |{differs}\n");
    }
    table
}

fn source(spec: &EnvSpec) -> String {
    let package = spec.source.as_ref().map_or("Built in".into(), |package| format!("`{package}`"));
    if spec.base_url.is_empty() { package } else { format!("{package}, from <{}>", spec.base_url) }
}

fn is_agpl(spec: &EnvSpec) -> bool {
    spec.license.contains("AGPL")
}

fn licence(spec: &EnvSpec) -> String {
    let warning = ". **This is the AGPL:** read it before you let others use the game over a network.";
    escaped(&spec.license) + if is_agpl(spec) { warning } else { "" }
}

/// Puts a manifest's text on one line, and escapes what Markdown would read as markup.
fn escaped(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    line.chars().flat_map(|each| "\\`*_[]<>|#&~".contains(each).then_some('\\').into_iter().chain([each])).collect()
}
