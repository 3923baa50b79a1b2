//! Unpacks an archive's plain files, and nothing else: no links, devices or modes.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path};

use flate2::read::GzDecoder;
use lzma_rust2::XzReader;

use super::client::run;
use super::progress::Progress;
use crate::model::Registry;
use crate::model::limits::{MAX_PACKAGE_ENTRIES, MAX_UNPACKED_BYTES};

pub(super) fn unpack(registry: Registry, archive: &Path, root: &Path, progress: &Progress) -> io::Result<()> {
    fs::create_dir(root)?;
    let mut output = Output { root, entries_left: MAX_PACKAGE_ENTRIES, bytes_left: MAX_UNPACKED_BYTES };
    let file = progress.reading(File::open(archive)?);
    match registry {
        // npm keeps everything in one top folder, usually `package`.
        Registry::Npm => unpack_tar(GzDecoder::new(file), 1, &mut output),
        Registry::Pypi => unpack_zip(file, &mut output),
        Registry::Git => unpack_tar(file, 0, &mut output),
        // So does a source archive.
        Registry::DebianSource if archive.extension().is_some_and(|kind| kind == "xz") => {
            unpack_tar(XzReader::new(io::BufReader::new(file), true), 1, &mut output)
        }
        Registry::DebianSource => unpack_tar(GzDecoder::new(file), 1, &mut output),
        _ => unpack_deb(archive, &mut output),
    }
}

fn unpack_tar(tar: impl Read, skipped_folders: usize, output: &mut Output) -> io::Result<()> {
    for entry in tar::Archive::new(tar).entries()? {
        let entry = entry?;
        let (path, size) = (entry.path()?.into_owned(), entry.size());
        output.add(&path, skipped_folders, size, entry.header().entry_type().is_file().then_some(entry))?;
    }
    Ok(())
}

fn unpack_zip(zip: impl Read + io::Seek, output: &mut Output) -> io::Result<()> {
    let mut zip = zip::ZipArchive::new(zip)?;
    for index in 0..zip.len() {
        let entry = zip.by_index(index)?;
        let (path, size) = (entry.name().to_owned(), entry.size());
        output.add(Path::new(&path), 0, size, entry.is_file().then_some(entry))?;
    }
    Ok(())
}

fn unpack_deb(deb: &Path, output: &mut Output) -> io::Result<()> {
    let (mut tar, writer) = io::pipe()?;
    let command = ["dpkg-deb".as_ref(), "--fsys-tarfile".as_ref(), deb.as_os_str()];
    std::thread::scope(|scope| {
        let extraction = scope.spawn(|| run(&command, Path::new("/"), writer.into()));
        let unpacked = unpack_tar(&mut tar, 0, output).and_then(|()| io::copy(&mut tar, &mut io::sink()));
        drop(tar);
        let extracted = extraction.join().expect("it does not panic");
        unpacked.and(extracted.map_err(|failure| io::Error::other(format!("`dpkg-deb` {failure}"))))
    })
}

struct Output<'a> {
    root: &'a Path,
    entries_left: usize,
    bytes_left: u64,
}

impl Output<'_> {
    fn add(&mut self, path: &Path, skipped_folders: usize, size: u64, content: Option<impl Read>) -> io::Result<()> {
        let refuse = |why: String| io::Error::other(format!("its archive {why}"));
        if !path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return Err(refuse(format!("holds the path {path:?}, which leads out of the package")));
        }
        let too_many = || refuse(format!("holds over {MAX_PACKAGE_ENTRIES} entries"));
        self.entries_left = self.entries_left.checked_sub(1).ok_or_else(too_many)?;
        let too_large = || refuse(format!("unpacks to over {} GiB", MAX_UNPACKED_BYTES >> 30));
        self.bytes_left = self.bytes_left.checked_sub(size).ok_or_else(too_large)?;

        let parts = path.components().filter(|part| *part != Component::CurDir).skip(skipped_folders);
        let target = parts.fold(self.root.to_owned(), |target, part| target.join(part));
        let (Some(content), Some(folder)) = (content, target.parent().filter(|_| target != self.root)) else {
            return Ok(());
        };
        fs::create_dir_all(folder)?;
        io::copy(&mut content.take(size), &mut File::create(&target)?).map(drop)
    }
}
