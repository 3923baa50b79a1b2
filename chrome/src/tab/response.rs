//! The answer to one of a tab's requests.

use std::sync::Arc;

use http_range_header::parse_range_header;

/// Names and values.
pub type Headers = Vec<(&'static str, String)>;

/// Gives the response for a URL.
pub type Responder = Arc<dyn Fn(&str) -> Response + Send + Sync>;

/// An HTTP response.
#[allow(missing_docs)]
pub struct Response {
    pub status: u16,
    pub headers: Headers,
    pub body: Vec<u8>,
}

impl Response {
    /// The part that a request's `Range` header asks for. Without parts, the browser can only guess how long a
    /// sound is. HTTP lets a server answer any range with the whole, as this does unless there is one valid range.
    pub fn in_range(mut self, range: Option<&str>) -> Self {
        if self.status != 200 || self.headers.iter().any(|(name, _)| *name == "content-encoding") {
            return self;
        }
        self.headers.push(("accept-ranges", "bytes".into()));
        let size = self.body.len();
        let asked = range.filter(|_| size > 0).and_then(|range| parse_range_header(range).ok());
        let parts = asked.and_then(|ranges| ranges.validate(size as u64).ok());
        let Some([part]) = parts.as_deref() else { return self };
        let (first, last) = (*part.start() as usize, *part.end() as usize);
        self.headers.push(("content-range", format!("bytes {first}-{last}/{size}")));
        self.body.truncate(last + 1);
        self.body.drain(..first);
        Self { status: 206, ..self }
    }
}
