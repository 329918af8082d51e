//! The failing dialogue and its notepad, laid out for any format.

use cluedo_protocol::{Part, Reply, Request};

use crate::assessment::Failure;

pub enum Row {
    /// Theories that are not shown.
    Gap,
    Theory {
        number: usize,
        line: String,
        reply: String,
        note: String,
        is_fault: bool,
    },
}

pub struct Column {
    pub part: Part,
    pub cells: Vec<Cell>,
}

pub struct Cell {
    pub value: u8,
    pub name: &'static str,
    pub ruled_out_by: Option<usize>,
    /// The wasted theory tried this value.
    pub is_fault: bool,
}

/// The first `head` theories, the last `tail`, and those that explain a waste.
pub fn dialogue(failure: &Failure, head: usize, tail: usize) -> Vec<Row> {
    let (log, waste) = (&failure.log, failure.waste);
    let mut rows = Vec::new();
    for (exchange, number) in log.exchanges.iter().zip(1..) {
        let is_wasted = waste.is_some_and(|waste| waste.number == number);
        let is_cause = waste.is_some_and(|waste| waste.ruled_out_by == number);
        if !(number <= head || number + tail > log.theories as usize || is_wasted || is_cause) {
            if !matches!(rows.last(), Some(Row::Gap)) {
                rows.push(Row::Gap);
            }
            continue;
        }
        let theory = exchange.request.theory();
        let (reply, note) = match (exchange.request, exchange.reply) {
            (Request::Extra(_), _) => (String::new(), "after the 0".to_owned()),
            (_, None) => (cluedo_protocol::REJECTION.to_owned(), "one too many".to_owned()),
            (_, Some(reply @ Reply::Correct)) => (reply.to_string(), "solved".to_owned()),
            (_, Some(reply @ Reply::Wrong(part))) => {
                (reply.to_string(), format!("not {part} {}", theory.get(part)))
            }
        };
        let note = if is_wasted { "wasted".to_owned() } else { note };
        rows.push(Row::Theory {
            number,
            line: exchange.request.to_string(),
            reply,
            note,
            is_fault: is_wasted,
        });
    }
    rows.extend(failure.bad_line.iter().map(|line| Row::Theory {
        number: log.theories as usize + 1,
        line: line.clone(),
        reply: cluedo_protocol::REJECTION.to_owned(),
        note: "bad line".to_owned(),
        is_fault: true,
    }));
    rows
}

pub fn notepad_title(failure: &Failure) -> String {
    failure.waste.map_or("notepad at the end".to_owned(), |waste| {
        format!("notepad before theory {}", waste.number)
    })
}

pub fn notepad(failure: &Failure) -> [Column; 3] {
    let moment = failure.waste.map_or(usize::MAX, |waste| waste.number);
    Part::ALL.map(|part| {
        let cell = |(&name, value)| Cell {
            value,
            name,
            ruled_out_by: failure.log.ruled_out_by(part, value).filter(|&number| number < moment),
            is_fault: failure
                .waste
                .is_some_and(|waste| waste.part == part && waste.theory.get(part) == value),
        };
        Column { part, cells: part.names().iter().zip(1..).map(cell).collect() }
    })
}
