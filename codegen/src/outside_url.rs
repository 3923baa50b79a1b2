//! The keys of a manifest's `[urls]`, and which requests each answers.

/// A URL without its scheme, since a page that is served over HTTP asks for `//host/file` by HTTP too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutsideUrl {
    host: String,
    /// From the first slash on, with any query.
    path: String,
}

impl OutsideUrl {
    /// Reads `https://host/path`, `http://host/path` or `//host/path`.
    pub fn parse(url: &str) -> Result<Self, &'static str> {
        let wrong = "must be a URL such as \"https://example.com/engine.js\"";
        let (scheme, rest) = url.trim().split('#').next().unwrap_or_default().split_once("//").ok_or(wrong)?;
        let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
        let is_host =
            !host.is_empty() && host.chars().all(|each| each.is_ascii_alphanumeric() || ".-_:".contains(each));
        match (scheme.to_lowercase().as_str(), host.to_lowercase()) {
            (_, host) if host == "localhost" => Err("is the game's own host, which serves its files already"),
            ("" | "http:" | "https:", host) if is_host => Ok(Self { host, path: format!("/{path}") }),
            _ => Err(wrong),
        }
    }

    /// In lower case, with any port.
    pub fn host(&self) -> &str {
        &self.host
    }

    pub(crate) fn is_folder(&self) -> bool {
        self.path.ends_with('/')
    }

    /// If this answers `request`, what the request adds to it: a path in the folder, or nothing for a file.
    /// A query counts only if this has one.
    pub fn rest_of<'a>(&self, request: &'a Self) -> Option<&'a str> {
        let asked = if self.path.contains('?') { &request.path } else { request.path.split('?').next()? };
        let rest = asked.strip_prefix(&self.path)?;
        (self.host == request.host && (rest.is_empty() || self.is_folder())).then_some(rest)
    }
}
