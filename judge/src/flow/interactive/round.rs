//! One test of a problem that has an interactor: its folder, the two programs, and the checker.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use tempfile::TempDir;
use tokio_util::sync::CancellationToken;

use super::jury::{Game, Jury};
use super::pair::Pair;
use super::watch::{MAX_DISCARDED, Stopped};
use super::wiring::Wiring;
use crate::fault::{Blame, Result};
use crate::flow::convention::{self, Evidence};
use crate::flow::{self, Cause, Moment, Ruling, Transcript};
use crate::problem::{Convention, Input, Test, Verdict};
use crate::process::{Child, Ending, Folder, Spec, machine};
use crate::program::Program;
use crate::units::seconds;
use crate::{archive, files, text};

/// As much as problemtools reads.
const FEEDBACK_BYTES: u64 = 128 << 10;

/// One play of a test.
pub struct Round<'a> {
    pub jury: &'a Jury,
    pub test: &'a Test,
    pub cancel: &'a CancellationToken,
    /// The interactor and the checker start here. The solution cannot read it.
    folder: TempDir,
    pub input: PathBuf,
    answer: PathBuf,
    /// It is the jury's, unless the caller wants only the interactor's ruling.
    pub checker: Option<&'a Program>,
    /// If set, the most CPU time and time asleep that the jury's programs get.
    pub patience: Option<Duration>,
    /// Whether the dialogue passes through the judge.
    pub records: bool,
}

impl<'a> Round<'a> {
    pub fn new(jury: &'a Jury, test: &'a Test, cancel: &'a CancellationToken) -> Result<Self> {
        let folder = archive::temporary_folder()?;
        let made = |name: &str, contents: &str| {
            let path = std::path::absolute(folder.path().join(name)).or_setup("TMPDIR")?;
            fs::write(&path, contents).map(|()| path).or_setup("cannot write in TMPDIR")
        };
        let input = match &test.input {
            Input::File(path) => path.clone(),
            Input::Seed(seed) => made("seed.in", &format!("{seed}\n"))?,
            Input::Held(_) => unreachable!("only a referee within the judge holds its tests"),
        };
        let answer = test.answer.clone().map_or_else(|| made("empty.ans", ""), Ok)?;
        let checker = jury.checker.as_ref();
        Ok(Self {
            jury,
            test,
            cancel,
            folder,
            input,
            answer,
            checker,
            patience: None,
            records: false,
        })
    }

    /// Another round of the same test, in a new folder.
    pub fn afresh(&self, patience: Option<Duration>) -> Result<Self> {
        Ok(Self { patience, ..Self::new(self.jury, self.test, self.cancel)? })
    }

    /// Copies in the program's data files, so that it can open them by their bare names.
    fn furnish(&self, program: &Program) -> io::Result<()> {
        let is_reserved = |name: &Path| convention::FILES.iter().any(|own| name == Path::new(own));
        for file in program.data_files().filter(|file| !is_reserved(&file.name)) {
            let path = self.folder.path().join(&file.name);
            if !path.exists() {
                fs::create_dir_all(files::parent(&path))?;
                fs::write(path, &file.bytes)?;
            }
        }
        Ok(())
    }

    /// A stranger's program may have put a link or a FIFO in the file's place.
    pub fn open(&self, name: &str) -> io::Result<File> {
        File::options()
            .read(true)
            .custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK)
            .open(self.folder.path().join(name))
    }

    /// `None` only if there is no such file. One that cannot be read must not pass for no score at all.
    fn read(&self, name: &str) -> Option<String> {
        match self.open(name).and_then(|file| files::read_start(file, FEEDBACK_BYTES)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            read => Some(text::printable_lines(&read.unwrap_or_default())),
        }
    }

    fn arguments(&self, convention: Convention) -> Vec<OsString> {
        let file = |word: &String| match &**word {
            "{input}" => self.input.clone().into(),
            "{answer}" => self.answer.clone().into(),
            word => word.into(),
        };
        let mut words = match (&self.jury.arguments, convention, &self.test.input) {
            (Some(words), ..) => words.iter().map(file).collect(),
            (_, Convention::Plain, Input::Seed(seed)) => vec![seed.to_string().into()],
            _ => convention.arguments(&self.input, &self.answer, self.folder.path()),
        };
        if self.jury.reverses_fifos {
            words.reverse();
        }
        words
    }

    /// How the interactor or the checker starts in the folder, without the test's arguments.
    pub fn spec(&self, program: &Program) -> Spec {
        let mut spec = program.spec.clone();
        if let Some(policy) = &mut spec.sandbox {
            policy.readable.extend([&self.input, &self.answer].map(OsString::from));
        }
        if let Some((limits, most)) = spec.limits.as_mut().zip(self.patience) {
            (limits.cpu, limits.idle) = (limits.cpu.min(most), limits.idle.min(most));
        }
        Spec { folder: Folder::Lent(self.folder.path().into()), ..spec }
    }

    /// Whether a CMS manager writes to its first FIFO. It is given two empty files in their place,
    /// and the one that it opens for writing changes its date.
    pub async fn finds_fifos_reversed(&self) -> Result<bool> {
        let (mut spec, folder) = (self.spec(&self.jury.interactor), self.folder.path());
        spec.args.extend(self.arguments(Convention::Cms));
        let lay_out = || {
            self.furnish(&self.jury.interactor)?;
            symlink(&self.input, folder.join(convention::CMS_INPUT))?;
            let [first, second] = convention::CMS_FIFOS.map(|name| File::create(folder.join(name)));
            let files = [first?, second?];
            files.iter().try_for_each(|file| file.set_modified(UNIX_EPOCH))?;
            io::Result::Ok((files, File::open(&self.input)?))
        };
        let (files, input) = lay_out().or_setup("cannot write in TMPDIR")?;
        Child::run_on(input.into(), &spec, self.cancel).await?;
        let is_written = |file: File| {
            file.metadata().and_then(|it| it.modified()).is_ok_and(|date| date != UNIX_EPOCH)
        };
        Ok(files.map(is_written) == [true, false])
    }

    pub async fn play(&self, solution: &Spec, transcript: &mut Transcript) -> Result<Game> {
        let (convention, program) = (self.jury.convention, &self.jury.interactor);
        let wiring = match convention {
            Convention::Cms => Wiring::fifos(self.folder.path(), &self.input),
            _ => Wiring::pipes(self.records),
        };
        // Both are furnished before either can put a link in a file's place.
        for program in [program].into_iter().chain(self.checker) {
            self.furnish(program).or_setup("cannot write in TMPDIR")?;
        }
        let mut spec = self.spec(program);
        spec.args.extend(self.arguments(convention));
        spec.args.extend(self.test.arguments.iter().map(OsString::from));
        let wiring = wiring.or_internal("make pipes")?;
        let mut pair = Pair::start(solution, &spec, wiring, transcript, self.cancel).await?;

        let (interactor, stopped) = pair.wait_for_interactor().await?;
        let failed = |cause: String| Ruling::new(Verdict::Je, format!("the interactor {cause}"));
        let ruling = match stopped {
            None => self.read_ruling("interactor", program, &interactor)?,
            Some(Stopped::Needless) => Ruling::new(Verdict::Ac, ""),
            Some(Stopped::Flooding) => {
                failed(format!("wrote more than {MAX_DISCARDED} that nobody read"))
            }
            Some(Stopped::Hung) => failed(format!(
                "hung for {}",
                seconds(spec.limits.map(|limits| limits.idle).unwrap_or_default())
            )),
        };
        let is_accepted = ruling.verdict == Verdict::Ac;
        let ending = pair.end_solution(is_accepted).await?;
        // What it made of the output after the judge had broken a deadlock does not count.
        let is_late = ending.idleness.is_some() && ruling.verdict != Verdict::Je;
        let read = |name| Some((name, self.read(name)?));
        let mut game = Game {
            cause: None,
            moment: if is_late { Moment::AtEnd } else { pair.watch.moment },
            ruling,
            solution: ending,
            interactor,
            checker: None,
            feedback: convention::KATTIS_FEEDBACK.into_iter().filter_map(read).collect(),
            were_writing: pair.watch.was_writing,
            recording: (self.records || convention == Convention::Cms).then_some(pair.recording),
        };
        if let Some(checker) = self.checker.filter(|_| is_accepted && game.solution.is_clean()) {
            self.check(checker, &mut game).await?;
        }
        game.cause = flow::decide(&game.ruling, game.moment, &game.solution);
        if game.cause.is_some() {
            machine::check_after(&game.solution, solution.limits)?;
        }
        Ok(game)
    }

    async fn check(&self, checker: &Program, game: &mut Game) -> Result<()> {
        // An interactor need not write anything, but the checker must find the file.
        let _ = File::create_new(self.folder.path().join(convention::TESTLIB_OUTPUT));
        let mut spec = self.spec(checker);
        spec.args.extend(self.arguments(Convention::Testlib));
        let ending = Child::run(&spec, self.cancel).await?;
        let ruling = self.read_ruling("checker", checker, &ending)?;
        if ruling.verdict != Verdict::Ac || ruling.award.is_some() {
            (game.ruling, game.checker) = (ruling, Some(ending));
        }
        Ok(())
    }

    fn read_ruling(&self, role: &str, program: &Program, ending: &Ending) -> Result<Ruling> {
        let limit = ending.exceeded.map(Cause::Exceeded).or(ending.idleness.map(Cause::Idleness));
        let Some(exit) = ending.exit.filter(|_| limit.is_none()) else {
            let cause = limit.map(|cause| cause.to_string()).unwrap_or_default();
            return Ok(Ruling::new(Verdict::Je, format!("the {role} failed: {cause}")));
        };
        let [stderr_start, stderr_end] = &[&ending.stderr.head, &ending.stderr.tail]
            .map(|bytes| program.restore_names(&text::printable_lines(bytes)));
        self.jury.convention.ruling(&Evidence {
            role,
            exit,
            stderr_start,
            stderr_end,
            exception: program.exception(&ending.stderr, &self.jury.languages),
            file: &|name| self.read(name),
        })
    }
}
