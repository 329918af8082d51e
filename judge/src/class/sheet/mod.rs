//! A course system's own sheet, with the marks filled in. Bytes and marks go in, and bytes come out.

mod canvas;
mod form;
mod moodle;
mod roll;
mod table;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use super::Layout;
use crate::engine::Student;
use crate::fault::{Result, refuse, require};
use crate::text;
use crate::units::Points;
use form::Person;
pub use form::Sheet;
use table::Table;

/// Points and their maximum, or why there are none.
pub type Mark = Result<(Points, Points), &'static str>;

pub struct Filled {
    pub bytes: Vec<u8>,
    pub count: usize,
    /// A line for each person who got no mark, on either side.
    pub left_out: Vec<String>,
}

impl Sheet {
    /// `column` names the one that takes the marks.
    pub fn read(file: &[u8], column: Option<&str>) -> Result<Self> {
        let (table, column) = (Table::read(file)?, column.map(str::trim));
        let sheet = match (canvas::ids(&table), moodle::ids(&table)) {
            (Some(ids), _) => canvas::read(table, ids, column)?,
            (_, Some(ids)) => moodle::read(table, ids, column)?,
            _ => refuse!("it is neither Moodle's grading worksheet nor Canvas's gradebook export"),
        };
        let Self { table, people, column, .. } = &sheet;
        require!(!people.is_empty(), "it lists no students");
        let mut seen = HashMap::new();
        for person in people {
            let row = &table.rows[person.row];
            if let Some(first) = seen.insert(&person.id, row.number) {
                refuse!("rows {first} and {} are both for the id {}", row.number, person.id);
            }
            require!(
                row.width() > *column && row.filled().all(|at| at < table.header.width()),
                "row {} has {}, and the headings have {}",
                row.number,
                text::count(row.width(), "cell"),
                table.header.width()
            );
            person.maximum()?;
        }
        Ok(sheet)
    }

    /// Refuses a sheet that is not for this class.
    pub fn check(&self, layouts: &[Layout], students: &[&Student]) -> Result<()> {
        let own = self.system;
        if let Some(other) = layouts.iter().find(|layout| ![own, Layout::Plain].contains(layout)) {
            refuse!(
                "it is {own:?}'s, and the download is {other:?}'s, whose ids mean other people"
            );
        }
        roll::call(self, students).map(drop)
    }

    pub fn fill(&self, marks: &[(&Student, Mark)]) -> Result<Filled> {
        let students: Vec<_> = marks.iter().map(|(student, _)| *student).collect();
        let works = roll::call(self, &students)?;
        let (mut cells, mut left_out) = (Vec::new(), Vec::new());
        let sign = self.table.decimal_sign();
        for (person, work) in self.people.iter().zip(&works) {
            let mark = work.map_or(Err("not in the download"), |work| marks[work].1);
            match self.scale(person, mark, person.maximum()?) {
                Ok(cell) => {
                    // A maximum that is a whole number shows no sign of its own.
                    let sign = table::decimal_sign(&person.maximum).unwrap_or(sign);
                    cells.push((person.row, cell.replace('.', &sign.to_string())));
                }
                Err(why) => left_out.push(format!("{}: {why}", person.label())),
            }
        }
        let strangers = students.iter().enumerate().filter(|&(at, _)| !works.contains(&Some(at)));
        for (_, stranger) in strangers {
            let why =
                if stranger.id.is_empty() { "their work has no id" } else { "not in the sheet" };
            left_out.push(format!("{}: {why}", stranger.label()));
        }
        let bytes = self.table.with(self.column, &cells);
        Ok(Filled { bytes, count: cells.len(), left_out })
    }

    fn scale(&self, person: &Person, mark: Mark, maximum: f64) -> Result<String, &'static str> {
        let (points, out_of) = person.is_closed.map_or(mark, Err)?;
        if out_of.0 <= 0.0 || !out_of.0.is_finite() {
            return Err("the score has no maximum to scale it by");
        }
        let share = points.rounded() / out_of.rounded();
        if self.system == Layout::Moodle && !(0.0..=1.0).contains(&share) {
            return Err("Moodle takes no mark below 0 or above the maximum");
        }
        let hundredths = Points(share * maximum * 100.0).rounded().round() + 0.0;
        Ok(format!("{:.2}", hundredths / 100.0))
    }

    /// Whether the file is this sheet, with any marks.
    pub fn is_source_of(&self, file: &[u8]) -> bool {
        Table::read(file).is_ok_and(|other| self.table.is_same_but_for(self.column, &other))
    }

    /// The heading of the marks' column, in quotes.
    pub fn heading(&self) -> String {
        form::headings(&self.table, [self.column])
    }
}
