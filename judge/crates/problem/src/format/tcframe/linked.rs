//! A task of tcframe whose solution is a function, which is linked with a grader in C++.
//!
//! tcframe itself knows nothing of graders, so the jury's is told from the contestants' by its name or
//! its place. A scorer is tcframe's word for a checker.

use std::path::{Path, PathBuf};

use cluedo_base::fault::{Result, require};
use cluedo_base::flag::Flag;
use cluedo_base::text;
use cluedo_program::imports;

use super::{INSTALLING, MAKING_TESTS, spec};
use crate::format::folder::Folder;
use crate::format::{cms, grader};
use crate::grading::GraderFiles;
use crate::{Convention, Problem};

const GRADER: &str = "grader.cpp";
const SERVER_GRADER: &str = "grader_server.cpp";
const MODEL: &str = "solution.cpp";
const SCORER: &str = "scorer";

/// Where the contestants' files may be.
const HANDOUTS: [&str; 3] = ["attachment", "attachments", "public"];

pub struct Linked {
    /// The jury's.
    grader: &'static str,
    /// The folder of the contestants' grader, which may hold the only copy of the header.
    handout: Option<&'static str>,
}

impl Linked {
    /// `None` unless the task has two graders. One alone may be the contestants', which prints something else.
    pub fn find(folder: &Folder) -> Option<Self> {
        let mut handouts = HANDOUTS.into_iter();
        let handout = handouts.find(|place| folder.has(Path::new(place).join(GRADER)));

        let grader = if folder.has(SERVER_GRADER) {
            SERVER_GRADER
        } else if folder.has(GRADER) && handout.is_some() {
            GRADER
        } else {
            return None;
        };
        Some(Self { grader, handout })
    }

    /// It builds the program with which tcframe makes the answers.
    pub fn command_for_model(&self) -> String {
        let include = match self.handout {
            Some(place) => format!("-I {place} "),
            None => String::new(),
        };
        format!("g++ -O2 {include}-o solution {MODEL} {}", self.grader)
    }

    /// It has no tests yet.
    pub fn into_problem(self, folder: &Folder) -> Result<Problem> {
        let scorer = cms::named(folder, "", SCORER)?;
        require!(
            scorer.is_some() || !spec::source(folder)?.contains("CustomScorer"),
            "{} asks for a scorer, but the task has none; get scorer.cpp from where the task came",
            spec::FILE
        );

        let mut set = grader::stub_set(&folder.file(self.grader)?, GRADER)?;
        for header in self.handed_out_headers(folder)? {
            let name = PathBuf::from(text::file_name(&header));
            if !folder.has(&name) {
                set.files.push((name, header));
            }
        }

        let mut problem = Problem::with_grader(folder.name(), GraderFiles::default(), scorer);
        problem.programs.convention = Convention::TcframeScorer;
        problem.programs.model = folder.optional_file(MODEL)?;
        problem.additions.sets.push(set);
        Ok(problem)
    }

    fn handed_out_headers(&self, folder: &Folder) -> Result<Vec<PathBuf>> {
        let Some(place) = self.handout else {
            return Ok(Vec::new());
        };
        let entries = folder.list(place)?;
        let headers = entries.iter().filter(|path| imports::is_header(path));
        headers.map(|path| folder.file(path)).collect()
    }
}

/// The next step for a task that cannot be read.
pub fn way_to_pass_or_fail(folder: &Folder) -> String {
    let grader = if folder.has(SERVER_GRADER) {
        SERVER_GRADER
    } else {
        GRADER
    };
    format!(
        "To try a solution on its tests, which does not give the contest's score, make them by `g++ -O2 -o solution {MODEL} {grader}`, \
        {MAKING_TESTS} in the task. Then put `{} {grader} {} tc` in the place of {}.\n{INSTALLING}.",
        Flag::Grader,
        Flag::Tests,
        Flag::Problem
    )
}
