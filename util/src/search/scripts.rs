//! The JavaScript of `page/` and `readers/`, as plain scripts.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};

use crate::support::inspector::{INSPECTOR, with_own_built_ins};

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/search/page");
static READERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/search/readers");

/// What runs in a page that is searched.
pub(super) static SEARCH_SCRIPT: LazyLock<String> = LazyLock::new(|| {
    let modules = with_imports([source_of("main.js")]).into_iter().map(as_script).collect::<String>();
    INSPECTOR.clone() + &with_own_built_ins(&modules)
});

/// The readers that some code calls.
pub(super) fn readers_for(code: &str) -> String {
    let is_called = |source: &&str| {
        let mut names = source.lines().filter_map(|line| line.strip_prefix("export const ")?.split(' ').next());
        names.any(|name| code.contains(&format!("{name}(")))
    };
    let called = READERS.files().filter_map(|file| file.contents_utf8()).filter(is_called);
    with_imports(called).into_iter().map(as_script).collect()
}

fn source_of(name: &str) -> &'static str {
    let file = PAGE.get_file(name).or_else(|| READERS.get_file(name));
    file.and_then(|file| file.contents_utf8()).expect("only our own modules are imported")
}

/// Each module once, after those that it imports.
fn with_imports(modules: impl IntoIterator<Item = &'static str>) -> Vec<&'static str> {
    let mut ordered = Vec::new();
    for module in modules {
        let imports = module.lines().filter(|line| line.starts_with("import "));
        let imports = imports.filter_map(|line| Some(source_of(line.rsplit_once('/')?.1.strip_suffix("\";")?)));
        for each in with_imports(imports.collect::<Vec<_>>()).into_iter().chain([module]) {
            if !ordered.contains(&each) {
                ordered.push(each);
            }
        }
    }
    ordered
}

fn as_script(module: &str) -> String {
    let is_type = |line: &str| line.starts_with("/**") && line.ends_with("*/");
    let lines = module.lines().filter(|line| !line.is_empty() && !line.starts_with("import ") && !is_type(line));
    lines.map(|line| format!("{}\n", line.strip_prefix("export ").unwrap_or(line))).collect()
}
