//! Answers a script's address on a content delivery network with the same release from npm.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;
use serde_json::Value;

use super::draft::Draft;
use super::workshop::Workshop;

/// The addresses that name a library and its version, after `https://`.
const FORMS: [&str; 6] = [
    r"^(?:unpkg\.com|(?:cdn|fastly)\.jsdelivr\.net/npm)/(?<name>(?:@[\w.-]+/)?[\w.-]+)(?:@[~^]?(?<version>[\w.-]+))?(?:/(?<file>.*))?$",
    r"^(?:cdnjs\.cloudflare\.com|ajax\.googleapis\.com)/ajax/libs/(?<listed>[\w.-]+)/(?<version>[\w.-]+)/(?<file>.+)$",
    r"^cdn\.jsdelivr\.net/(?<listed>[\w.-]+)/(?<version>\d[\w.-]*)/(?<file>.+)$",
    r"^code\.jquery\.com/(?<name>jquery)-(?<version>\d+\.\d+\.\d+)(?:\.slim)?(?:\.min)?\.js$",
    r"^code\.(?<name>createjs)\.com/(?<file>.+)$",
    r"^(?<listed>pixijs)\.download/v(?<version>[\d.]+)/(?<file>.+)$",
];
/// Where a package keeps what a network serves at its top.
const BUILD_FOLDERS: [&str; 8] = ["", "dist/", "build/", "builds/", "lib/", "dist/browser/", "js/", "src/"];

static PATTERNS: LazyLock<[Regex; FORMS.len()]> =
    LazyLock::new(|| FORMS.map(|form| Regex::new(form).expect("the pattern is valid")));

#[derive(Debug, PartialEq)]
struct Script {
    package: String,
    version: String,
    /// Empty for the package's main file.
    file: String,
}

fn script_at(url: &str) -> Option<Script> {
    let address = url.split_once("://")?.1.split(['?', '#']).next()?;
    let parts = PATTERNS.iter().find_map(|pattern| pattern.captures(address))?;
    let part = |name| parts.name(name).map(|part| part.as_str());
    if part("listed") == Some("webfont") {
        return Some(Script { package: "webfontloader".into(), version: "latest".into(), file: String::new() });
    }
    // Such networks list `p5` as `p5.js`, and number three.js by its revision.
    let package = match part("listed").map(str::to_lowercase).as_deref() {
        None => part("name")?.to_owned(),
        Some("pixi.js" | "pixijs") => "pixi.js".into(),
        Some(listed) => listed.trim_end_matches(".js").to_owned(),
    };
    let version = match part("version").unwrap_or("latest") {
        revision if package == "three" && !revision.contains('.') && revision != "latest" => {
            format!("0.{}.0", revision.trim_start_matches('r'))
        }
        version => version.to_owned(),
    };
    Some(Script { package, version, file: part("file").unwrap_or_default().to_owned() })
}

/// Adds `[urls]` and `[[libraries]]` for those of the URLs that it can. Returns whether there were any.
pub(super) fn answer(shop: &mut Workshop, draft: &mut Draft, urls: &[String]) -> Result<bool> {
    let count = draft.urls.len();
    for (url, script) in urls.iter().filter_map(|url| Some((url.split(['?', '#']).next()?, script_at(url)?))) {
        shop.progress.say(format!("fetching {} {} from npm", script.package, script.version));
        match with_script(shop, draft, url, &script) {
            Ok(answered) => *draft = answered,
            // The rest of the error is npm's own output, which differs at each try.
            Err(error) => {
                let cause = format!("{error:#}");
                shop.note(format!("npm could not answer {url}: {}", cause.split(';').next().unwrap_or_default()));
            }
        }
    }
    let lines: Vec<_> = draft.libraries.iter().map(|library| format!("Library: {library}, under `[urls]`")).collect();
    lines.into_iter().for_each(|line| shop.note(line));
    Ok(draft.urls.len() > count)
}

fn with_script(shop: &Workshop, draft: &Draft, url: &str, Script { package, version, file }: &Script) -> Result<Draft> {
    let mut draft = draft.clone();
    if !draft.libraries.iter().any(|library| library.package == *package) {
        draft.libraries.push(muniverse::npm_release(package, version)?);
    }
    let (spec, root) = (shop.spec(&draft)?, format!("packages/{package}/"));
    let read = |path: &str| muniverse::game_file(&spec, &format!("{root}{path}"));
    let about: Value = serde_json::from_slice(&read("package.json")?)?;
    let main =
        ["unpkg", "jsdelivr", "browser", "main"].iter().find_map(|key| about[key].as_str()).unwrap_or("index.js");
    let file = if file.is_empty() { main.trim_start_matches("./") } else { file };
    // A network may make the minified file itself.
    let paths = [file.to_owned(), file.replace(".min.", ".")]
        .into_iter()
        .flat_map(|file| BUILD_FOLDERS.map(|folder| format!("{folder}{file}")));
    let path = paths.into_iter().find(|path| read(path).is_ok()).ok_or_else(|| anyhow::anyhow!("it has no {file}"))?;
    match url.strip_suffix(&path).filter(|folder| folder.ends_with('/')) {
        // The whole package then answers, for a module's own imports.
        Some(folder) => draft.urls.insert(folder.to_owned(), root),
        None => draft.urls.insert(url.to_owned(), root + &path),
    };
    Ok(draft)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_network_s_addresses_name_a_release() {
        for (url, expected) in [
            ("https://unpkg.com/@a/b@^1.2/dist/b.mjs?module", "@a/b 1.2 dist/b.mjs"),
            ("http://cdn.jsdelivr.net/npm/phaser", "phaser latest "),
            ("https://cdnjs.cloudflare.com/ajax/libs/p5.js/1.4.2/addons/p5.sound.js", "p5 1.4.2 addons/p5.sound.js"),
            ("https://cdnjs.cloudflare.com/ajax/libs/three.js/r128/three.min.js", "three 0.128.0 three.min.js"),
            ("https://cdn.jsdelivr.net/phaser/2.6.2/phaser.min.js", "phaser 2.6.2 phaser.min.js"),
            ("https://code.jquery.com/jquery-3.6.0.min.js", "jquery 3.6.0 "),
            ("https://code.createjs.com/1.0.0/createjs.min.js", "createjs latest 1.0.0/createjs.min.js"),
            ("http://ajax.googleapis.com/ajax/libs/webfont/1.4.7/webfont.js", "webfontloader latest "),
            ("https://pixijs.download/v7.2.4/pixi.js", "pixi.js 7.2.4 pixi.js"),
        ] {
            let Script { package, version, file } = script_at(url).unwrap();
            assert_eq!(format!("{package} {version} {file}"), expected);
        }
        assert_eq!(script_at("https://unpkg.com.invalid/a@1/a.js"), None);
    }
}
