//! The one result type behind every report. Its JSON form is schema 1: fields may be added, but
//! never renamed or removed. Every string in it is already safe to print.

use cluedo_protocol::Part;
use serde::Serialize;

use super::{Entry, Plan};
use crate::cluedo::game::{CaseLog, Histogram, Subtask, Waste};
use crate::fault::{CompileError, Fault, Result};
use crate::program::Style;
use crate::trial::Verdict;

#[derive(Serialize)]
pub struct Report {
    pub schema: u32,
    pub path: String,
    pub language: Option<String>,
    pub style: Option<Style>,
    pub verdict: Verdict,
    pub score: u32,
    pub max_score: u32,
    pub max_queries: u32,
    pub seed: u64,
    pub message: String,
    pub hint: Option<String>,
    /// The compiler's, for CE.
    pub diagnostics: Option<String>,
    /// A command that repeats the failure.
    pub reproduce: Option<String>,
    pub failure: Option<Failure>,
    pub subtasks: Vec<SubtaskResult>,
    pub tests: Vec<TestResult>,
    pub skipped_tests: usize,
    /// Set if the score is not that of the whole suite.
    pub partial: Option<String>,
    pub histogram: Histogram,
    pub sandbox: Vec<&'static str>,
    #[serde(skip)]
    pub asks_after_zero: bool,
    /// The file could not even be tried.
    #[serde(skip)]
    pub is_refusal: bool,
}

#[derive(Serialize)]
pub struct SubtaskResult {
    pub id: u8,
    pub limit: u32,
    pub points: u32,
    pub score: u32,
    pub verdict: Verdict,
}

#[derive(Serialize)]
pub struct TestResult {
    pub name: String,
    pub verdict: Verdict,
    pub cases: usize,
    pub max_queries: u32,
    pub cpu_ms: u64,
    pub wall_ms: u64,
    pub memory_kib: u64,
    pub message: Option<String>,
}

/// The case that decided the verdict.
#[derive(Serialize)]
pub struct Failure {
    pub test: String,
    /// From 1.
    pub case: usize,
    pub secret: [u8; 3],
    /// The end of it. Left out of the JSON, since it can depend on the moment of the kill.
    #[serde(skip)]
    pub stderr: Option<String>,
    #[serde(skip)]
    pub log: CaseLog,
    /// Set if the case went over its limit.
    #[serde(skip)]
    pub waste: Option<Waste>,
    /// The line that was no theory.
    #[serde(skip)]
    pub bad_line: Option<String>,
}

impl Report {
    /// A report in which no test has been played.
    pub fn new(
        plan: &Plan,
        entry: &Entry,
        verdict: Verdict,
        verdict_of: impl Fn(Subtask) -> Verdict,
    ) -> Self {
        let scored = |subtask @ Subtask { id, limit, points }| {
            let verdict = verdict_of(subtask);
            SubtaskResult {
                id,
                limit,
                points,
                score: if verdict == Verdict::Ac { points } else { 0 },
                verdict,
            }
        };
        let subtasks: Vec<_> = plan.scheme.subtasks().into_iter().map(scored).collect();
        Self {
            schema: 1,
            path: entry.name.clone(),
            language: None,
            style: None,
            verdict,
            score: subtasks.iter().map(|subtask| subtask.score).sum(),
            max_score: subtasks.iter().map(|subtask| subtask.points).sum(),
            max_queries: 0,
            seed: plan.seed,
            message: String::new(),
            hint: None,
            diagnostics: None,
            reproduce: None,
            failure: None,
            subtasks,
            tests: Vec::new(),
            skipped_tests: plan.tests.len(),
            partial: plan.coverage.map(|coverage| coverage.to_string()),
            histogram: Histogram::new(),
            sandbox: plan.sandbox.map(|layers| layers.names()).unwrap_or_default(),
            asks_after_zero: false,
            is_refusal: false,
        }
    }

    /// The report of a fault that has a verdict: CE or JE. Any other fault is passed on.
    pub fn of_fault(plan: &Plan, entry: &Entry, fault: Fault) -> Result<Self> {
        let message = crate::text::printable_lines(fault.to_string().as_bytes());
        let (verdict, error) = match fault {
            Fault::Solution(error) => (Verdict::Ce, *error),
            Fault::Judge(_) => (Verdict::Je, CompileError::default()),
            Fault::Setup(_) | Fault::Interrupted => return Err(fault),
        };
        let CompileError { diagnostics, hint, language, is_refusal, .. } = error;
        let reproduce = Some(crate::text::command(entry.command.concat()));
        let unplayed = Self::new(plan, entry, verdict, |_| verdict);
        Ok(Self { message, diagnostics, hint, language, is_refusal, reproduce, ..unplayed })
    }

    /// The tightest limit on theories.
    pub fn target(&self) -> u32 {
        self.subtasks.last().map_or(0, |subtask| subtask.limit)
    }

    pub fn peak_cpu_ms(&self) -> u64 {
        self.tests.iter().map(|test| test.cpu_ms).max().unwrap_or_default()
    }

    pub fn peak_memory_kib(&self) -> u64 {
        self.tests.iter().map(|test| test.memory_kib).max().unwrap_or_default()
    }
}

impl SubtaskResult {
    pub fn title(&self) -> String {
        if self.id == 0 { "your limit".to_owned() } else { format!("subtask {}", self.id) }
    }
}

impl Failure {
    /// "2 3 4 (Miss Scarlet, Conservatory, Revolver)".
    pub fn named_secret(&self) -> String {
        format!(
            "{} ({})",
            self.log.secret,
            Part::ALL.map(|part| self.log.secret.name(part)).join(", ")
        )
    }
}
