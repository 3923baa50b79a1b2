//! The pinned fonts. They come from crates and are built into the library, so they need no network and no cache.

use std::borrow::Cow;
use std::ffi::OsString;
use std::io;
use std::path::Path;

use muniverse_chrome::Scratch;
use rustix::process::{Resource, getrlimit};

const CONFIG: &str = "fonts/fonts.conf";
/// The locale chooses among fonts, and the others would add folders or change how glyphs are drawn.
pub(super) const IGNORED_VARIABLES: [&str; 5] =
    ["FONTCONFIG_PATH", "FONTCONFIG_SYSROOT", "FREETYPE_PROPERTIES", "LANG", "LC_CTYPE"];

/// Each file's path and content, for unpacking in `folder`.
fn files(folder: &Path) -> Vec<(String, Cow<'static, [u8]>)> {
    use dejavu::{sans, sans_mono, serif};
    let cjk = mupdf_fonts_droid::find_by_name("DroidSansFallback", false, false).expect("the crate has it");
    let faces = [
        [sans::regular(), sans::bold(), sans::oblique(), sans::bold_oblique()].as_slice(),
        &[sans_mono::regular(), sans_mono::bold(), sans_mono::oblique(), sans_mono::bold_oblique()],
        &[serif::regular(), serif::bold(), serif::italic(), serif::bold_italic()],
        &[cjk.data, damascene_fonts_emoji::NOTO_COLOR_EMOJI],
    ]
    .concat();
    let cache = folder.join("fonts/cache").to_string_lossy().replace('&', "&amp;").replace('<', "&lt;");
    let config = include_str!("fonts.conf").replace("CACHE_FOLDER", &cache);
    let named = faces.into_iter().enumerate().map(|(index, face)| (format!("fonts/files/{index:02}.ttf"), face.into()));
    named.chain([(CONFIG.into(), config.into_bytes().into())]).collect()
}

/// The variables with which a browser sees only the fonts in `folder`.
pub(super) fn environment(folder: &Path) -> [(&'static str, OsString); 3] {
    [("FONTCONFIG_FILE", folder.join(CONFIG).into()), ("FC_LANG", "en".into()), ("LC_ALL", "C.UTF-8".into())]
}

/// A temporary folder with the fonts, for a local browser.
pub(super) fn write_folder() -> io::Result<Scratch> {
    let folder = Scratch::new()?;
    std::fs::create_dir_all(folder.path().join("fonts/files"))?;
    for (path, bytes) in files(folder.path()) {
        // A write past the limit would kill the process.
        if getrlimit(Resource::Fsize).current.is_some_and(|limit| limit < bytes.len() as u64) {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        std::fs::write(folder.path().join(path), bytes)?;
    }
    Ok(folder)
}

/// The same files as a tar archive, for a container that unpacks it in `folder`.
pub(super) fn archive(folder: &Path) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (path, bytes) in files(folder) {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        header.set_mode(0o644);
        header.set_mtime(1);
        archive.append_data(&mut header, path, &*bytes).expect("it is in memory");
    }
    archive.into_inner().expect("it is in memory")
}
