//! An input, answer or output: in memory while it is small, and in a file once it is not.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::Path;

use super::JudgeError;
use crate::base::text::{self, Clean, Form};
use crate::base::units::MIB;
use crate::model::Cleaning;
use crate::sandbox::Input;

const MAX_IN_MEMORY: usize = MIB as usize;
const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";

pub enum Spool {
    Memory(Vec<u8>),
    File(File),
}

impl Default for Spool {
    fn default() -> Self {
        Self::Memory(Vec::new())
    }
}

impl Spool {
    pub fn has_in_a_line(&self, text: &str) -> bool {
        let Ok(reader) = self.reader() else { return false };
        let mut lines = BufReader::new(reader).split(b'\n').map_while(Result::ok);
        lines.any(|line| memchr::memmem::find(&line, text.as_bytes()).is_some())
    }

    /// Reads a case's file. The file is untouched.
    pub fn of_case_file(path: &Path, cleaning: Cleaning) -> Result<Self, JudgeError> {
        let read = || {
            let (file, length) = text::open_sized(path)?;
            let spool = Self::of_file(file, length)?;
            if matches!(&spool, Self::Memory(bytes) if bytes.starts_with(LFS_POINTER)) {
                return Err(io::Error::other(
                    "it is a Git LFS pointer, and not the data; run `git lfs pull`",
                ));
            }
            match cleaning {
                Cleaning::Text => spool.cleaned(),
                Cleaning::LineEnds => spool.without_crlf(),
                Cleaning::None => Ok(spool),
            }
        };
        read().map_err(|cause| JudgeError::new(format!("cannot read {}: {cause}", path.display())))
    }

    pub fn of_file(file: File, length: u64) -> io::Result<Self> {
        if length > MAX_IN_MEMORY as u64 {
            return Ok(Self::File(file));
        }
        let mut bytes = vec![0; length as usize];
        (&file).read_exact(&mut bytes)?;
        Ok(Self::Memory(bytes))
    }

    pub fn copied(mut reader: impl Read) -> io::Result<Self> {
        let mut spool = Self::default();
        io::copy(&mut reader, &mut spool)?;
        Ok(spool)
    }

    /// As UTF-8 with LF and no BOM, unless it is binary.
    pub fn cleaned(self) -> io::Result<Self> {
        let form = match &self {
            Self::Memory(bytes) => text::form(&bytes[..]),
            Self::File(file) => text::form(io::BufReader::with_capacity(1 << 16, file)),
        };
        match form? {
            Form::Clean | Form::Binary => Ok(self),
            Form::Unclean => Self::copied(Clean::new(self.reader()?)),
            Form::UnmarkedUtf16 => {
                Err(io::Error::other("it looks like UTF-16 with no byte-order mark; save it as UTF-8"))
            }
        }
    }

    /// With LF for each CRLF, unless it is binary.
    fn without_crlf(self) -> io::Result<Self> {
        if text::form(BufReader::new(self.reader()?))? != Form::Unclean {
            return Ok(self);
        }
        let (mut reader, mut line) = (BufReader::new(self.reader()?), Vec::new());
        let mut converted = io::BufWriter::new(Self::default());
        while reader.read_until(b'\n', &mut line)? > 0 {
            if line.ends_with(b"\r\n") {
                line.remove(line.len() - 2);
            }
            converted.write_all(&line)?;
            line.clear();
        }
        converted.into_inner().map_err(io::IntoInnerError::into_error)
    }

    /// In bytes.
    pub fn len(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::File(file) => file.metadata().map_or(0, |file| file.len()),
        }
    }

    /// Reads from the start. Only one reader may be in use at a time.
    pub fn reader(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(match self.as_input()? {
            Input::File(file) => Box::new(file),
            Input::Bytes(bytes) => Box::new(bytes),
            Input::Empty => Box::new(io::empty()),
        })
    }

    pub fn as_input(&self) -> io::Result<Input<'_>> {
        match self {
            Self::Memory(bytes) => Ok(Input::Bytes(bytes)),
            Self::File(file) => {
                (&*file).rewind()?;
                Ok(Input::File(file))
            }
        }
    }

    pub fn save(&self, path: &Path) -> io::Result<()> {
        io::copy(&mut self.reader()?, &mut File::create(path)?).map(drop)
    }

    /// The first lines, to show. What cannot be read is not shown.
    pub fn excerpt(&self) -> String {
        self.reader().and_then(text::excerpt).unwrap_or_default()
    }
}

impl Write for Spool {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        match self {
            Self::File(file) => file.write(more),
            Self::Memory(bytes) if bytes.len() + more.len() <= MAX_IN_MEMORY => bytes.write(more),
            Self::Memory(bytes) => {
                let mut file = crate::base::folders::temp_file()?;
                file.write_all(bytes)?;
                *self = Self::File(file);
                self.write(more)
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
