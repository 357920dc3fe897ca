//! Save files: where they go, and writing them so that nothing acknowledged is lost.

use super::{folder, read, read_data, shown};
use crate::source::{Code, Diagnostic};
use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

const EXTENSION: &str = "fight";
/// Lists the saves that were put somewhere else, so that `resume` finds them too.
const ELSEWHERE: &str = "elsewhere.txt";

/// An open save. No other program can write it while this one has it.
pub struct SaveFile {
    file: File,
    pub path: PathBuf,
    /// The length of what is known to be on the disk.
    length: u64,
}

fn failure(path: &Path, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(Code::Save, format!("`{}` cannot be written: {cause}", shown(path)))
}

fn fights() -> Option<PathBuf> {
    folder(dirs::data_dir(), "fights")
}

impl SaveFile {
    fn lock(path: &Path, options: &mut OpenOptions) -> Result<Self, Diagnostic> {
        let file =
            options.read(true).write(true).open(path).map_err(|error| failure(path, error))?;
        // A disk that cannot lock is still better than no save.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(failure(path, "another turnwise is running this fight")
                .help("Quit that one first."));
        }
        Ok(Self { file, path: path.to_owned(), length: 0 })
    }

    /// Starts a save at `path`, which must not hold anything.
    pub fn create(path: &Path) -> Result<Self, Diagnostic> {
        let save = Self::lock(path, OpenOptions::new().create(true).truncate(false))?;
        if save.file.metadata().is_ok_and(|file| file.len() > 0) {
            let help = format!(
                "`turnwise resume {}` goes on with it. A new fight needs another name.",
                shown(path)
            );
            return Err(failure(path, "it exists already").help(help));
        }
        // The new name is not safe from a power cut until its folder is written too.
        let whole = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let _ =
            whole.parent().map(|folder| File::open(folder).and_then(|folder| folder.sync_all()));
        if let Some(fights) = fights().filter(|fights| !path.starts_with(fights) && whole.is_file())
        {
            let list = std::fs::create_dir_all(&fights).and_then(|()| {
                OpenOptions::new().create(true).append(true).open(fights.join(ELSEWHERE))
            });
            let _ = list.and_then(|mut list| writeln!(list, "{}", whole.display()));
        }
        Ok(save)
    }

    /// Starts a save in the usual place, under a new name that begins with `stem`.
    pub fn create_usual(stem: &str) -> Result<Self, Diagnostic> {
        let help = "Choose a place with `--save FILE`, or play with `--no-save`.";
        let fights = fights().ok_or_else(|| {
            Diagnostic::error(Code::Save, "There is no home folder to save in").help(help)
        })?;
        std::fs::create_dir_all(&fights).map_err(|error| failure(&fights, error).help(help))?;
        let stem: String =
            stem.chars().take(40).map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
        let path = claim(|number| fights.join(format!("{stem}-{number}.{EXTENSION}")))
            .map_err(|error| failure(&fights, error).help(help))?;
        Self::create(&path)
    }

    /// Gives the save and what it holds.
    pub fn open(path: &Path) -> Result<(Self, Vec<u8>), Diagnostic> {
        // This is only for its errors: what counts is what is there once the lock is held.
        read_data(path)?;
        let (mut save, mut bytes) = (Self::lock(path, &mut OpenOptions::new())?, Vec::new());
        save.length = (&save.file)
            .take(crate::limits::DATA_BYTES)
            .read_to_end(&mut bytes)
            .map_err(|error| failure(path, error))? as u64;
        Ok((save, bytes))
    }

    /// Copies a damaged save aside, and then cuts it back to what is sound. Gives the copy's path.
    pub fn cut_back(&mut self, bytes: &[u8], sound: usize) -> Result<PathBuf, Diagnostic> {
        let copy =
            claim(|number| PathBuf::from(format!("{}.damaged-{number}", self.path.display())));
        let kept = copy.and_then(|copy| {
            let mut file = File::create(&copy)?;
            file.write_all(bytes)
                .and_then(|()| file.sync_all())
                .and_then(|()| self.file.set_len(sound as u64))
                .map(|()| copy)
        });
        self.length = sound as u64;
        kept.map_err(|error| failure(&self.path, error))
    }

    /// Deletes a save that has been written whole somewhere else.
    pub fn discard(self) {
        drop(self.file);
        if self.path.is_file() {
            let _ = std::fs::remove_file(self.path);
        }
    }

    /// When this returns, the text is on the disk, or else none of it is.
    pub fn append(&mut self, text: &str) -> Result<(), Diagnostic> {
        let written = self
            .file
            .seek(SeekFrom::Start(self.length))
            .and_then(|_| self.file.write_all(text.as_bytes()));
        match written.and_then(|()| self.file.sync_data()) {
            Ok(()) => self.length += text.len() as u64,
            Err(error) => {
                // If this fails too, the next write covers the torn line, or opening passes over it.
                let _ = self.file.set_len(self.length);
                return Err(failure(&self.path, error));
            }
        }
        Ok(())
    }
}

/// Makes an empty file under the first numbered name that is free.
fn claim(name: impl Fn(usize) -> PathBuf) -> io::Result<PathBuf> {
    let mut attempts = (1..).map(name).map(|path| File::create_new(&path).map(|_| path));
    attempts
        .find(|made| !made.as_ref().is_err_and(|error| error.kind() == ErrorKind::AlreadyExists))
        .unwrap_or(Err(ErrorKind::Other.into()))
}

/// Only an ordinary file is looked at, since looking would use up the start of a pipe.
pub fn is_save(path: &Path) -> bool {
    let mut start = [0; 40];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && String::from_utf8_lossy(&start).contains(",\"turnwise_save\":")
}

/// Every save that is known, the latest first.
pub fn saves() -> Vec<PathBuf> {
    let Some(fights) = fights() else { return Vec::new() };
    let usual =
        std::fs::read_dir(&fights).into_iter().flatten().flatten().map(|entry| entry.path());
    let elsewhere = std::fs::read_to_string(fights.join(ELSEWHERE)).unwrap_or_default();
    let all = usual
        .filter(|path| path.extension().is_some_and(|it| it == EXTENSION))
        .chain(elsewhere.lines().map(PathBuf::from));
    let mut dated: Vec<_> =
        all.filter_map(|path| Some((path.metadata().ok()?.modified().ok()?, path))).collect();
    dated.sort();
    dated.dedup();
    dated.into_iter().rev().map(|(_, path)| path).collect()
}

/// Writes an export. It never overwrites anything.
pub fn write_new(path: &Path, text: &str) -> Result<(), Diagnostic> {
    let mut file = File::create_new(path).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => failure(path, "it exists already").help("Choose another name."),
        _ => failure(path, error),
    })?;
    file.write_all(text.as_bytes()).map_err(|error| failure(path, error))
}

/// Writes a report. It replaces only an earlier one, which it knows by how that starts.
pub fn write_report(path: &Path, text: &str, start: &str) -> Result<(), Diagnostic> {
    match read(path, crate::limits::DATA_BYTES) {
        Ok(old) if old.is_empty() || old.starts_with(start.as_bytes()) => {
            std::fs::write(path, text).map_err(|error| failure(path, error))
        }
        _ => write_new(path, text),
    }
}

/// Gives a file new text, or else leaves it whole as it was.
pub fn replace(path: &Path, text: &str) -> Result<(), Diagnostic> {
    let written = path.canonicalize().and_then(|real| {
        let permissions = OpenOptions::new().write(true).open(&real)?.metadata()?.permissions();
        let draft = claim(|number| real.with_extension(format!("draft-{number}")))?;
        let done = std::fs::write(&draft, text)
            .and_then(|()| std::fs::set_permissions(&draft, permissions))
            .and_then(|()| std::fs::rename(&draft, real));
        done.inspect_err(|_| drop(std::fs::remove_file(draft)))
    });
    written.map_err(|error| failure(path, error))
}
